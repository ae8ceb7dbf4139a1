// Finds the voxels of all regions, on both sides, in one pass over two volumes of labels.
#pragma once

#include <optional>
#include <span>

#include "regionkit/base/pacer.hpp"
#include "regionkit/surfaces/strips.hpp"

namespace regionkit::surfaces {

// Says that a stored value belongs to a region. A value has an entry for each of its regions.
struct Member {
  std::int64_t value, region;
};
constexpr std::int64_t no_region = -1;
constexpr std::int64_t void_region = -2;  // where the truth has this, neither side has any region

enum class Items { flags, unsigned_integers, signed_integers };

struct Labels {
  const std::byte* data;
  std::ptrdiff_t plane_stride, row_stride;  // in bytes
  std::size_t item_bytes;
  Items items;
  std::span<const Member> members;  // sorted by value
};

struct Region {
  Strips pred, truth;
};

// Returns the regions from `first` on: all up to `end`, or fewer if noise makes them too large to
// hold at once. Returns nothing if a value is not among the members.
std::optional<std::vector<Region>> find_regions(const Labels& pred, const Labels& truth,
                                                Index shape, std::size_t first, std::size_t end,
                                                Pacer& pacer);

}  // namespace regionkit::surfaces
