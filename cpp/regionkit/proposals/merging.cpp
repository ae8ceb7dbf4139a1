#include "regionkit/proposals/merging.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "regionkit/proposals/priority_queue.hpp"

namespace regionkit::proposals {
namespace {

using std::int32_t;

constexpr int32_t none = -1;
constexpr std::int64_t comparisons_per_merge = 128;

// A region that is still growing. It keeps the number of one of its starting regions.
struct Group {
  int32_t node;              // its place in the tree
  int32_t first_end = none;  // a linked list of its borders' ends: 2 * border + side
  int32_t ends = 0;          // the list's length, counting borders that have left the queue
  int32_t stale_merges = 0;  // merges since all its borders were last scored
};

class Merger {
 public:
  Merger(const RegionGraph& graph, const Weights& weights, const Histograms* colors,
         const Histograms* textures)
      : weights_(weights),
        per_pixel_(1.0 / graph.height / graph.width),
        tree_{graph.regions, {}, {}},
        borders_(graph.borders),
        next_end_(2 * borders_.size()),
        border_with_(graph.regions.size(), none),
        queue_(borders_.size()) {
    if (colors) colors_ = *colors;
    if (textures) textures_ = *textures;
    tree_.regions.reserve(2 * graph.regions.size());
    tree_.pairs.reserve(4 * borders_.size());
    for (int32_t node = 0; node < std::ssize(graph.regions); ++node) groups_.push_back({node});
    for (int32_t border = 0; border < std::ssize(borders_); ++border) {
      link(2 * border), link(2 * border + 1);
      score(border);
    }
  }

  MergeTree run() && {
    while (!queue_.empty()) {
      auto [kept, gone] = borders_[queue_.top()].regions;
      if (groups_[kept].ends < groups_[gone].ends) std::swap(kept, gone);
      merge(kept, gone);
    }
    return std::move(tree_);
  }

 private:
  int32_t& owner(int32_t end) { return borders_[end / 2].regions[end % 2]; }
  const Region& region(int32_t group) const { return tree_.regions[groups_[group].node]; }

  void link(int32_t end) {
    Group& group = groups_[owner(end)];
    next_end_[end] = std::exchange(group.first_end, end);
    ++group.ends;
  }

  // Empties a group's list, and visits the ends in it whose borders are still in the queue.
  void drain(int32_t group, auto visit) {
    groups_[group].ends = 0;
    for (int32_t end = std::exchange(groups_[group].first_end, none); end != none;) {
      const int32_t current = std::exchange(end, next_end_[end]);
      if (queue_.contains(current / 2)) visit(current);
    }
  }

  void score(int32_t border) {
    const auto [a, b] = borders_[border].regions;
    const double size = region(a).size + region(b).size;
    const double gaps = enclosing(region(a).box, region(b).box).area() - size;
    double sum = 1;  // keeps the priority positive
    if (colors_) sum += weights_.color * colors_->intersection(a, b);
    if (textures_) sum += weights_.texture * textures_->intersection(a, b);
    sum += weights_.size * (1 - size * per_pixel_);
    sum += weights_.fill * (1 - gaps * per_pixel_);
    sum += weights_.boundary * (1 - borders_[border].outline.mean_strength());
    tree_.pairs.push_back({groups_[a].node, groups_[b].node, borders_[border].outline});
    queue_.set(border, static_cast<float>(sum));
  }

  void merge(int32_t kept, int32_t gone) {
    Outline shared_border;
    changed_.clear();
    drain(gone, [&](int32_t end) {
      if (owner(end ^ 1) == kept) {
        shared_border += borders_[end / 2].outline;
        return queue_.remove(end / 2);
      }
      owner(end) = kept;
      changed_.push_back(end);
    });
    add_node(kept, gone, shared_border);

    Group& group = groups_[kept];
    if (++group.stale_merges * comparisons_per_merge >= group.ends) {
      group.stale_merges = 0;
      drain(kept, [&](int32_t end) { changed_.push_back(end); });
    }
    for (const int32_t end : changed_) fuse_duplicate_border(end);
    for (const int32_t end : changed_) {
      if (!queue_.contains(end / 2)) continue;
      border_with_[owner(end ^ 1)] = none;
      link(end);
      score(end / 2);
    }
  }

  // A neighbour of both merged groups has two borders with the new one: they become one.
  void fuse_duplicate_border(int32_t end) {
    int32_t& border = border_with_[owner(end ^ 1)];
    const int32_t duplicate = std::exchange(border, end / 2);
    if (duplicate == none) return;
    const int32_t later = std::max(border, duplicate);
    border = std::min(border, duplicate);
    borders_[border].outline += borders_[later].outline;
    queue_.remove(later);
  }

  void add_node(int32_t kept, int32_t gone, const Outline& shared_border) {
    const Region both = united(region(kept), region(gone), shared_border);
    if (colors_) colors_->absorb(kept, gone, both.size);
    if (textures_) textures_->absorb(kept, gone, both.size);
    const auto [lower, higher] = std::minmax(groups_[kept].node, groups_[gone].node);
    tree_.children.push_back({lower, higher});
    groups_[kept].node = static_cast<int32_t>(tree_.regions.size());
    tree_.regions.push_back(both);
  }

  const Weights weights_;
  const double per_pixel_;
  MergeTree tree_;
  std::optional<Histograms> colors_, textures_;
  std::vector<Group> groups_;
  std::vector<Border> borders_;
  std::vector<int32_t> next_end_;
  std::vector<int32_t> changed_;      // the ends whose borders this merge scores
  std::vector<int32_t> border_with_;  // by neighbour, during a merge
  PriorityQueue queue_;
};

}  // namespace

MergeTree merge_regions(const RegionGraph& graph, const Weights& weights, const Histograms* colors,
                        const Histograms* textures) {
  return Merger(graph, weights, colors, textures).run();
}

}  // namespace regionkit::proposals
