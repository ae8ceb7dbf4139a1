#include "regionkit/consensus/ward.hpp"

#include <algorithm>
#include <limits>

namespace regionkit::consensus {

void WardTree::add(double x, double y) {
  clusters_.push_back({x, y, x, y, 1, 0, static_cast<std::int32_t>(clusters_.size()), stale});
}

void WardTree::find_partner(std::size_t at) {
  Cluster& a = clusters_[at];
  double least = std::numeric_limits<double>::infinity();
  std::size_t partner = at;
  for (std::size_t other = at + 1; other < clusters_.size(); ++other) {
    const Cluster& b = clusters_[other];
    const double dx = a.x - b.x, dy = a.y - b.y;
    const double cost = a.size * b.size / (a.size + b.size) * (dx * dx + dy * dy);
    partner = cost < least ? other : partner;
    least = std::min(least, cost);
  }
  a.cost = least;
  a.partner = static_cast<std::int32_t>(partner);
}

const std::vector<Merge>& WardTree::build() {
  merges_.clear();
  for (std::size_t at = 0; at < clusters_.size(); ++at) find_partner(at);
  while (clusters_.size() > 1) {
    const auto cheapest = std::min_element(clusters_.begin(), clusters_.end(),
                                           [](auto& a, auto& b) { return a.cost < b.cost; });
    const auto at = static_cast<std::int32_t>(cheapest - clusters_.begin());
    if (cheapest->partner != stale) {
      const std::int32_t gone = cheapest->partner;
      Cluster &a = *cheapest, &b = clusters_[gone];
      merges_.push_back({a.name, b.name});
      a.size += b.size;
      a.x = (a.sum_x += b.sum_x) / a.size;
      a.y = (a.sum_y += b.sum_y) / a.size;
      clusters_.erase(clusters_.begin() + gone);
      for (Cluster& other : clusters_) {
        const bool changed = (other.partner == at) | (other.partner == gone);
        other.partner = changed ? stale : other.partner - (other.partner > gone);
      }
    }
    find_partner(at);
  }
  clusters_.clear();
  return merges_;
}

}  // namespace regionkit::consensus
