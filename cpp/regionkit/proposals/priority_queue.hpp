#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace regionkit::proposals {

// Items 0..n-1 with priorities that can change, as a tournament: each node holds the better of its
// two children. Among equal priorities the lowest item wins.
class PriorityQueue {
 public:
  explicit PriorityQueue(std::size_t items) : items_(items), nodes_(2 * items + 2, absent) {}

  bool empty() const { return nodes_[1] == absent; }
  std::int32_t top() const { return static_cast<std::int32_t>(~nodes_[1]); }
  bool contains(std::int32_t item) const { return nodes_[items_ + item] != absent; }

  void remove(std::int32_t item) { replay(item, absent); }

  // The priority is not negative, so that its bits sort as it does.
  void set(std::int32_t item, float priority) {
    replay(item, std::uint64_t{std::bit_cast<std::uint32_t>(priority)} << 32 |
                     ~static_cast<std::uint32_t>(item));
  }

 private:
  static constexpr std::uint64_t absent = 0;

  void replay(std::int32_t item, std::uint64_t entry) {
    for (std::size_t node = items_ + item; node > 0 && nodes_[node] != entry; node /= 2) {
      nodes_[node] = entry;
      entry = std::max(entry, nodes_[node ^ 1]);
    }
  }

  std::size_t items_;
  std::vector<std::uint64_t> nodes_;
};

}  // namespace regionkit::proposals
