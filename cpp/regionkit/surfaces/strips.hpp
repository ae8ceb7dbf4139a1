// Sets of voxels as lists of 64-bit masks. Axes are z, y, x, and x is the one that is contiguous.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace regionkit::surfaces {

using Index = std::array<std::ptrdiff_t, 3>;
using Spacing = std::array<double, 3>;

// Coordinates, and the halves between them, must be exact as floats.
constexpr std::ptrdiff_t max_side = 4'000'000;

// Up to 64 voxels of one row: bit i is the voxel at x = 64 * word + i.
struct Strip {
  std::uint64_t bits;
  std::uint64_t z : 22, y : 22, word : 20;

  Index place() const { return {std::ptrdiff_t(z), std::ptrdiff_t(y), std::ptrdiff_t(word)}; }
};
using Strips = std::vector<Strip>;

inline Strip strip_at(Index place, std::uint64_t bits) {
  return {bits, std::uint64_t(place[0]), std::uint64_t(place[1]), std::uint64_t(place[2])};
}

template <class Visit>
void for_each_bit(std::uint64_t bits, Visit visit) {
  for (; bits; bits &= bits - 1) visit(std::countr_zero(bits));
}

// Bit i of the result is one bit of word i.
template <std::size_t count>
std::uint8_t gather_bit(const std::uint64_t (&words)[count], int bit) {
  std::uint64_t gathered = 0;
  for (std::size_t i = 0; i < count; ++i) gathered |= (words[i] >> bit & 1) << i;
  return static_cast<std::uint8_t>(gathered);
}

// The lowest and the highest place of some strips.
struct Extent {
  Index low{max_side, max_side, max_side}, high{};

  void add(const Strips& strips) {
    for (const Strip& strip : strips) {
      const Index place = strip.place();
      for (int axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], place[axis]);
        high[axis] = std::max(high[axis], place[axis]);
      }
    }
  }

  bool is_within(Index margin, Index place) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (place[axis] < low[axis] - margin[axis] || place[axis] > high[axis] + margin[axis]) {
        return false;
      }
    }
    return true;
  }
};

}  // namespace regionkit::surfaces
