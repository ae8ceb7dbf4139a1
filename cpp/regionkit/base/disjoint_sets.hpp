#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace regionkit {

// Union by size with path halving. One array holds each item's parent, or minus a root's size.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : links_(count, -1) {}

  std::int32_t find(std::int32_t item) {
    while (links_[item] >= 0) {
      const std::int32_t parent = links_[item];
      if (links_[parent] < 0) return parent;
      item = links_[item] = links_[parent];
    }
    return item;
  }

  std::int32_t size(std::int32_t root) const { return -links_[root]; }

  // Joins two different roots, and returns the one that stays a root.
  std::int32_t join(std::int32_t a, std::int32_t b) {
    if (size(a) < size(b)) std::swap(a, b);
    links_[a] += links_[b];
    links_[b] = a;
    return a;
  }

 private:
  std::vector<std::int32_t> links_;
};

}  // namespace regionkit
