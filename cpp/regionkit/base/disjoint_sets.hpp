#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "regionkit/base/buffer.hpp"

namespace regionkit {

// Union by size with path halving. A root is its own parent, so a step up needs no test.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count), sizes_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
    std::fill(sizes_.begin(), sizes_.end(), 1);
  }

  std::int32_t find(std::int32_t item) {
    item = parents_[item];
    while (parents_[item] != item) [[unlikely]] {
      item = parents_[item] = parents_[parents_[item]];
    }
    return item;
  }

  // A member of the item's set that is nearly always its root, found without a branch.
  std::int32_t ancestor(std::int32_t item) {
    return parents_[item] = parents_[parents_[parents_[item]]];
  }

  std::int32_t size(std::int32_t root) const { return sizes_[root]; }

  // Joins two different roots, and returns the one that stays a root.
  std::int32_t join(std::int32_t a, std::int32_t b) {
    const std::int32_t root = a + (b - a) * (size(a) < size(b));  // without a branch
    sizes_[root] = size(a) + size(b);
    return parents_[a] = parents_[b] = root;
  }

  void prefetch_parent(std::int32_t item) const { __builtin_prefetch(&parents_[item]); }
  void prefetch_size(std::int32_t root) const { __builtin_prefetch(&sizes_[root]); }

 private:
  Buffer<std::int32_t> parents_, sizes_;
};

}  // namespace regionkit
