#include "regionkit/foreground/kernels/thinning.hpp"

#include <bit>
#include <initializer_list>

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

using Word = std::uint64_t;

// A pixel's neighbours, clockwise.
constexpr int N = 1, NE = 2, E = 4, SE = 8, S = 16, SW = 32, W = 64, NW = 128;

// Whether a pass removes a pixel that has these neighbours.
constexpr bool removes(int pass, int ring) {
  const auto is_among = [&](std::initializer_list<int> rings) {
    for (const int other : rings) {
      if (ring == other) return true;
    }
    return false;
  };
  // Published scores use scikit-image, which departs from the paper at corners and tips.
  if (is_among({N | E, E | S, S | W, W | N})) return true;
  if (is_among({SE | S, W | NW})) return false;
  if (is_among({NW | N, N | NE, NE | E, NW | N | E, N | NE | E, W | NW | N, W | N | NE, S | W | NW,
                SW | W | N, SW | W | N | NE})) {
    return pass == 0;
  }
  if (is_among({E | SE, S | SW, SW | W, N | E | SE, E | SE | S, E | S | SW, SE | S | W, S | SW | W,
                NE | E | S | SW})) {
    return pass == 1;
  }
  const auto has = [&](int some) { return (ring & some) == some; };
  const std::uint8_t bits = ring, arc_starts = bits & ~std::rotl(bits, 1);
  const bool is_spared = pass == 0 ? has(N | E | S) || has(E | S | W)  //
                                   : has(N | E | W) || has(N | S | W);
  const int count = std::popcount(bits);
  return count >= 2 && count <= 6 && std::has_single_bit(arc_starts) && !is_spared;
}

// `removes` for 64 pixels at once, as a tree of choices on one neighbour after another. The
// compiler merges equal branches, which leaves a few dozen bitwise operations.
template <int pass, int next = 0, int ring = 0>
[[gnu::always_inline]] inline Word removes_each(const Word (&neighbours)[8]) {
  if constexpr (next == 8) {
    constexpr Word all_or_none = removes(pass, ring) ? ~Word{0} : 0;
    return all_or_none;
  } else {
    return (neighbours[next] & removes_each<pass, next + 1, ring | 1 << next>(neighbours)) |
           (~neighbours[next] & removes_each<pass, next + 1, ring>(neighbours));
  }
}

template <int pass>
Word removed(const Word* __restrict tile, std::ptrdiff_t stride, Word* __restrict out) {
  const auto west = [&](int y) { return tile[y] << 1 | tile[y - stride] >> 63; };
  const auto east = [&](int y) { return tile[y] >> 1 | tile[y + stride] << 63; };
  Word any = 0;
#pragma GCC unroll 1  // unrolled, this loop is no longer vectorised
  for (int y = 0; y < thinning_rows; ++y) {
    const Word neighbours[8] = {tile[y - 1], east(y - 1), east(y), east(y + 1),
                                tile[y + 1], west(y + 1), west(y), west(y - 1)};
    any |= out[y] = tile[y] & removes_each<pass>(neighbours);
  }
  return any;
}

}  // namespace

REGIONKIT_PROVIDE(ThinningKernels, {{removed<0>, removed<1>}})

}  // namespace regionkit::simd
