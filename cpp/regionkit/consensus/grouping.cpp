#include "regionkit/consensus/grouping.hpp"

#include <algorithm>
#include <utility>

#include "regionkit/base/disjoint_sets.hpp"
#include "regionkit/consensus/corners.hpp"
#include "regionkit/consensus/linkage.hpp"
#include "regionkit/consensus/overlaps.hpp"

namespace regionkit::consensus {
namespace {

// Above this IoU, one person's two boxes with one label are the same box, submitted twice.
constexpr double repeat_overlap = 0.8;
// Above this IoU, one person's two boxes with two labels are two findings in one region.
constexpr double region_overlap = 0.5;

bool has_several_findings(std::span<const Annotation> annotations) {
  for (std::size_t i = 0; i < annotations.size(); ++i) {
    for (const Annotation& other : annotations.first(i)) {
      if (annotations[i].label != other.label && annotations[i].person == other.person &&
          iou(annotations[i].box, other.box) > region_overlap) {
        return true;
      }
    }
  }
  return false;
}

class Grouper {
 public:
  Grouper(const Crowd& crowd, const Linking& linking, Pacer& pacer)
      : crowd_(crowd),
        linking_(linking),
        pacer_(pacer),
        linkage_(crowd, linking.min_iou),
        last_vote_(crowd.person_count, none) {
    groups.votes.items.reserve(crowd.boxes.size());
    groups.of_row.assign(crowd.boxes.size(), none);
  }

  void add_image(std::int32_t image, std::span<const Annotation> annotations) {
    find_clusters(annotations);
    for (std::int32_t root = 0; root < clusters_.size(); ++root) {
      cluster_.clear();
      for (const std::int32_t i : clusters_[root]) {
        if (originals_[i] == i) cluster_.push_back(annotations[i]);
      }
      if (!cluster_.empty()) add_cluster();
    }
    groups.images.resize(groups.votes.size(), image);
    for (std::size_t i = 0; i < annotations.size(); ++i) {
      if (std::cmp_equal(originals_[i], i)) continue;
      groups.of_row[annotations[i].row] = groups.of_row[annotations[originals_[i]].row];
    }
  }

  Groups groups;

 private:
  // A repeat `b` starts only a little to the right of `a`: that test is the easiest to predict.
  bool repeats(const Annotation& a, const Annotation& b) const {
    return b.box.x1 - a.box.x1 <= (1.01 - repeat_overlap) * a.box.width() && a.person == b.person &&
           a.person != none && a.label == b.label &&
           overlap_of(crowd_, a, b) > std::max(repeat_overlap, linking_.min_iou);
  }

  void find_clusters(std::span<const Annotation> annotations) {
    DisjointSets linked(annotations.size());
    originals_.resize(annotations.size());
    std::iota(originals_.begin(), originals_.end(), 0);
    for_each_neighbour(annotations, linking_.min_iou, [&](std::int32_t i, std::int32_t j) {
      const Annotation &a = annotations[i], &b = annotations[j];
      if (linking_.per_class && a.label != b.label) return;
      if (repeats(a, b)) originals_[j] = std::min(originals_[j], i);
      const std::int32_t root = linked.find(i), other = linked.find(j);
      if (root == other || overlap_of(crowd_, a, b) <= linking_.min_iou) return;
      if (linked.size(linked.join(root, other)) > max_cluster) {
        throw cluster_too_large();
      }
    });
    roots_.resize(annotations.size());
    for (std::int32_t i = 0; i < std::ssize(annotations); ++i) roots_[i] = linked.find(i);
    sort_positions(roots_, annotations.size(), clusters_);
  }

  void add_cluster() {
    if (linking_.grouping == Grouping::overlap) return add_groups(cluster_, linkage_(cluster_));
    if (crowd_.anonymous() || crowd_.label_count < 2 || !has_several_findings(cluster_)) {
      return add_groups(cluster_, corners_(cluster_));
    }
    // Corners cannot tell such findings apart, so each label is clustered by itself.
    for (std::span<Annotation> rest = cluster_; !rest.empty();) {
      const auto others = std::stable_partition(
          rest.begin(), rest.end(), [label = rest[0].label](auto& m) { return m.label == label; });
      const std::span<const Annotation> alike(rest.begin(), others);
      add_groups(alike, corners_(alike));
      rest = rest.subspan(alike.size());
    }
  }

  void add_groups(std::span<const Annotation> annotations, std::span<const std::int32_t> names) {
    sort_positions(names, names.size(), members_);
    for (std::int32_t name = 0; name < members_.size(); ++name) {
      if (members_[name].empty()) continue;
      const std::int32_t group = groups.votes.size();
      for (const std::int32_t i : members_[name]) {
        const Annotation& annotation = annotations[i];
        groups.of_row[annotation.row] = group;
        if (annotation.person == none ||
            std::exchange(last_vote_[annotation.person], group) != group) {
          groups.votes.items.push_back(annotation);
        }
      }
      groups.votes.close();
    }
    pacer_.did(annotations.size() * annotations.size());
  }

  const Crowd& crowd_;
  Linking linking_;
  Pacer& pacer_;
  CornerClustering corners_;
  OverlapLinkage linkage_;
  std::vector<std::int32_t> last_vote_;  // the latest group that each person is in
  std::vector<std::int32_t>
      originals_;  // for each annotation, itself or an earlier one that it repeats
  std::vector<std::int32_t> roots_;
  Lists<std::int32_t> clusters_, members_;
  std::vector<Annotation> cluster_;
};

}  // namespace

Groups find_groups(const Crowd& crowd, const CrowdIndex& index, const Linking& linking,
                   Pacer& pacer) {
  Grouper grouper(crowd, linking, pacer);
  std::vector<Annotation> annotations;
  for (std::int32_t image = 0; image < crowd.image_count; ++image) {
    index.read_annotations(image, annotations);
    try {
      grouper.add_image(image, annotations);
    } catch (const std::length_error& error) {
      throw TooManyOverlaps(error, image);
    }
  }
  return std::move(grouper.groups);
}

}  // namespace regionkit::consensus
