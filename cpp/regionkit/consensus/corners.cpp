#include "regionkit/consensus/corners.hpp"

#include <numeric>

namespace regionkit::consensus {

std::span<const std::int32_t> CornerClustering::operator()(
    std::span<const Annotation> annotations) {
  const auto count = static_cast<std::int32_t>(annotations.size());
  groups_.clear();
  joins_.clear();
  next_.assign(count, none);
  waiting_.assign(count, none);
  for (std::int32_t i = 0; i < count; ++i) {
    trees_[0].add(annotations[i].box.x1, annotations[i].box.y1);
    trees_[1].add(annotations[i].box.x2, annotations[i].box.y2);
    groups_.push_back({{i, i}, i, i, 1, 0});
  }
  const std::vector<Merge>&upper_left = trees_[0].build(), &lower_right = trees_[1].build();

  // As k falls, groups only ever join, so each pair's IoU is needed once.
  constexpr double rounding = 1e-9;
  double best_score = score_ = 0;
  std::size_t best_joins = 0;
  for (std::int32_t step = 0; step < count - 1; ++step) {
    merge_clusters(annotations, 0, upper_left[step]);
    merge_clusters(annotations, 1, lower_right[step]);
    if (score_ > best_score - rounding) {
      best_score = std::max(best_score, score_);
      best_joins = joins_.size();
    }
  }
  names_.resize(count);
  std::iota(names_.begin(), names_.end(), 0);
  while (best_joins-- > 0) names_[joins_[best_joins].absorbed] = names_[joins_[best_joins].kept];
  return names_;
}

// A group in one of the two clusters joins the group in the other that shares its second corner.
void CornerClustering::merge_clusters(std::span<const Annotation> annotations, int corner,
                                      Merge merge) {
  for (std::size_t at = 0; at < groups_.size();) {
    Group& group = groups_[at];
    std::int32_t& cluster = group.clusters[corner];
    if (cluster == merge.kept || cluster == merge.absorbed) {
      cluster = merge.kept;
      // An entry left by an earlier merge is recognised by its clusters.
      std::int32_t& twin = waiting_[group.clusters[1 - corner]];
      if (static_cast<std::size_t>(twin) < at && groups_[twin].clusters == group.clusters) {
        join(annotations, groups_[twin], group);
        group = groups_.back();
        groups_.pop_back();
        continue;
      }
      twin = static_cast<std::int32_t>(at);
    }
    ++at;
  }
}

void CornerClustering::join(std::span<const Annotation> annotations, Group& group,
                            const Group& other) {
  // (size - 1) x mean pairwise IoU is 2 x overlaps / size.
  score_ -= 2 * (group.overlaps / group.size + other.overlaps / other.size);
  group.overlaps += other.overlaps;
  for (std::int32_t i = group.first; i != none; i = next_[i]) {
    for (std::int32_t j = other.first; j != none; j = next_[j]) {
      group.overlaps += iou(annotations[i].box, annotations[j].box);
    }
  }
  next_[group.last] = other.first;
  group.last = other.last;
  group.size += other.size;
  score_ += 2 * group.overlaps / group.size;
  joins_.push_back({group.first, other.first});
}

}  // namespace regionkit::consensus
