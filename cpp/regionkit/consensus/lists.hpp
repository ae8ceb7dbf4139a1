// Many short lists in one array.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace regionkit::consensus {

template <class T>
struct Lists {
  std::vector<T> items;
  std::vector<std::int32_t> starts{0};

  std::int32_t size() const { return static_cast<std::int32_t>(starts.size()) - 1; }
  std::span<const T> operator[](std::int32_t list) const {
    return {items.data() + starts[list], items.data() + starts[list + 1]};
  }
  // Makes a list of the items added since the last call.
  void close() { starts.push_back(static_cast<std::int32_t>(items.size())); }
};

// A counting sort: list k receives the positions of the keys that equal k, in order.
inline void sort_positions(std::span<const std::int32_t> keys, std::size_t key_count,
                           Lists<std::int32_t>& lists) {
  lists.items.resize(keys.size());
  lists.starts.assign(key_count + 1, 0);
  for (const std::int32_t key : keys) ++lists.starts[key];
  std::partial_sum(lists.starts.begin(), lists.starts.end(), lists.starts.begin());
  for (auto at = static_cast<std::int32_t>(keys.size()); at-- > 0;) {
    lists.items[--lists.starts[keys[at]]] = at;
  }
}

}  // namespace regionkit::consensus
