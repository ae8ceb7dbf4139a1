// A pixel depends on those to its left and above. If each row runs one pixel behind the row above,
// the pixels on that diagonal do not depend on each other, and fill a vector with a lane a row.
#include "regionkit/png/kernels/wavefront.hpp"

#include <bit>

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

using Byte = std::uint8_t;
using Index = std::ptrdiff_t;
constexpr Index lanes = wavefront_rows;
using Bytes = xsimd::make_sized_batch_t<Byte, lanes>;
using Square = Bytes[lanes];

// Whether a sample of the rows has enough residuals under the two filters that are slow to undo.
// Flattened, so that no copy of std::popcount is left for the linker to hand to baseline code.
[[gnu::flatten]] bool is_busy(const Byte* scanlines, Index size) {
  constexpr Index every = 4, pixels_per_residual = 24;
  Index residuals = 0;
  for (Index y = 0; y < lanes; y += every) {
    const Byte* row = scanlines + y * (1 + size);
    if (row[0] < png::average) continue;
    for (Index x = 0; x < size; x += lanes) {
      residuals += std::popcount((Bytes::load_unaligned(row + 1 + x) != Bytes(0)).mask());
    }
  }
  return residuals * every * pixels_per_residual > lanes * size;
}

// Four perfect shuffles of sixteen rows.
[[gnu::always_inline]] inline void transpose(Square& rows) {
#pragma GCC unroll 4
  for (int round = 0; round < 4; ++round) {
    Square mixed;
#pragma GCC unroll 8
    for (Index i = 0; i < lanes / 2; ++i) {
      mixed[2 * i] = xsimd::zip_lo(rows[i], rows[i + lanes / 2]);
      mixed[2 * i + 1] = xsimd::zip_hi(rows[i], rows[i + lanes / 2]);
    }
#pragma GCC unroll 16
    for (Index i = 0; i < lanes; ++i) rows[i] = mixed[i];
  }
}

// Paeth takes the corner, unless that is at least twice as far from one neighbour as from the
// other, or is not between them. Then it takes the farther neighbour.
Bytes paeth_of(Bytes left, Bytes above, Bytes corner) {
  const Bytes low = xsimd::min(left, above), high = xsimd::max(left, above), zero(0);
  const Bytes rise = xsimd::ssub(high, corner), fall = xsimd::ssub(corner, low);
  const auto is_twice = [&](Bytes far, Bytes near) {
    return xsimd::ssub(near, xsimd::ssub(far, near)) == zero;
  };
  return select(is_twice(rise, fall), high, select(is_twice(fall, rise), low, corner));
}

bool unfilter_band(const Byte* scanlines, Index size, Byte* out) {
  if (size < 2 * lanes || !is_busy(scanlines, size)) return false;
  Byte filter_of[lanes], row_of[lanes];
  for (Index y = 0; y < lanes; ++y) filter_of[y] = scanlines[y * (1 + size)], row_of[y] = y;
  const Bytes filters = Bytes::load_unaligned(filter_of), rows = Bytes::load_unaligned(row_of);
  if (xsimd::any(filters > Bytes(png::paeth))) return false;
  const auto uses = [&](png::Filter filter) { return filters == Bytes(filter); };

  // Lane y of step t is the pixel in row y and column t - y.
  Bytes left(0), corner(0);
  for (Index first = 0; first < size + lanes - 1; first += lanes) {
    Square steps;
    for (Index y = 0; y < lanes; ++y) {
      steps[y] = Bytes::load_unaligned(scanlines + y * (1 + size) + 1 + first - y);
      if (first == 0) steps[y] = select(rows >= Bytes(y), steps[y], Bytes(0));  // left of the image
    }
    transpose(steps);
    Bytes top = Bytes::load_unaligned(out - size + first);
    for (Bytes& step : steps) {
      const Bytes above = xsimd::slide_left<1>(left) | select(rows == Bytes(0), top, Bytes(0));
      const Bytes mean = (left & above) + ((left ^ above) >> 1);
      const Bytes copy = select(uses(png::sub), left, select(uses(png::up), above, Bytes(0)));
      const Bytes other = select(uses(png::average), mean, copy);
      left = step += select(uses(png::paeth), paeth_of(left, above, corner), other);
      corner = above;
      top = xsimd::slide_right<1>(top);
    }
    transpose(steps);
    for (Index y = 0; y < lanes; ++y) {
      Byte* to = out + y * size + first - y;
      if (first == 0 || first + lanes > size) {  // keep what belongs to other rows
        const Index past = size + y - first;
        const Bytes begin(first ? 0 : y), end(past < 0 ? 0 : past < lanes ? past : lanes);
        steps[y] = select(rows >= begin && rows < end, steps[y], Bytes::load_unaligned(to));
      }
      steps[y].store_unaligned(to);
    }
  }
  return true;
}

}  // namespace

REGIONKIT_PROVIDE(WavefrontKernels, {unfilter_band})

}  // namespace regionkit::simd
