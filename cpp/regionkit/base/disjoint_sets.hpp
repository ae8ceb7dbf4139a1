#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "regionkit/base/buffer.hpp"

namespace regionkit {

// Union by size with path halving. A root is its own parent, so a step up needs no test.
// Each set has a tag for the caller's use, which shares a cache line with its size.
template <class Tag>
class TaggedSets {
 public:
  explicit TaggedSets(std::size_t count, Tag tag = {}) : parents_(count), roots_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
    std::fill(roots_.begin(), roots_.end(), Root{1, tag});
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

  std::int32_t size(std::int32_t root) const { return roots_[root].size; }
  Tag& tag(std::int32_t root) { return roots_[root].tag; }

  // Joins two different roots, and returns the one that stays a root.
  std::int32_t join(std::int32_t a, std::int32_t b) {
    const std::int32_t root = a ^ ((a ^ b) & -(size(a) < size(b)));  // without a branch
    roots_[root].size = size(a) + size(b);
    return parents_[a] = parents_[b] = root;
  }

  void prefetch_parent(std::int32_t item) const { __builtin_prefetch(&parents_[item]); }
  void prefetch_grandparent(std::int32_t item) const { prefetch_parent(parents_[item]); }
  void prefetch_root(std::int32_t root) const { __builtin_prefetch(&roots_[root]); }

 private:
  struct Root {
    std::int32_t size;
    [[no_unique_address]] Tag tag;
  };

  Buffer<std::int32_t> parents_;
  Buffer<Root> roots_;
};

struct Untagged {};
using DisjointSets = TaggedSets<Untagged>;

}  // namespace regionkit
