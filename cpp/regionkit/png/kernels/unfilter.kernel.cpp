// Sub, Average and Paeth depend on the pixel to the left, so they cannot be computed a vector at a
// time. They can be guessed, though: a mask mostly repeats the left pixel or the row above. A guess
// is stored whole, and kept up to the first byte that may contradict it.
#include "regionkit/png/kernels/unfilter.hpp"

#include <bit>
#include <cstring>

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

using Byte = std::uint8_t;
using Bytes = xsimd::batch<Byte>;
using Index = std::ptrdiff_t;
using enum png::Filter;
using png::Filter;

// `size` bytes each of residuals, of the finished row above, and of output.
struct FilteredRow {
  const Byte *residuals, *above;
  Byte* out;
  Index size;
};

Bytes load(const Byte* bytes) { return Bytes::load_unaligned(bytes); }
int magnitude(int value) { return value < 0 ? -value : value; }

template <Filter filter>
int predict(int left, int above, int corner) {
  if (filter == sub) return left;
  if (filter == average) return (left + above) / 2;
  const int from_left = magnitude(above - corner);
  const int from_above = magnitude(left - corner);
  const int from_corner = magnitude(left + above - 2 * corner);
  const int nearer = from_above <= from_corner ? above : corner;
  const int takes_left = (from_left <= from_above) & (from_left <= from_corner);
  return nearer ^ ((nearer ^ left) & -takes_left);  // a branch here would be a coin toss
}

// By the definition, from x until the next eight residuals are zero. Returns where it stopped.
template <Filter filter, int step>
Index reconstruct(FilteredRow row, Index x) {
  Byte left[step];
  std::memcpy(left, row.out + x - step, step);
  std::uint64_t ahead;
  do {
    for (int c = 0; c < step; ++c, ++x) {
      const int predicted = predict<filter>(left[c], row.above[x], row.above[x - step]);
      row.out[x] = left[c] = static_cast<Byte>(row.residuals[x] + predicted);
    }
    std::memcpy(&ahead, row.residuals + x, sizeof ahead);
  } while (ahead != 0 && x < row.size);
  return x;
}

// Stores guess(x) from x on, while residuals are zero and nothing is doubted. Returns the end.
template <int step>
Index follow(FilteredRow row, Index x, auto guess, auto doubt) {
  for (; x < row.size; x += Bytes::size / step * step) {
    guess(x).store_unaligned(row.out + x);
    const std::uint64_t stops = ((load(row.residuals + x) | doubt(x)) != Bytes(0)).mask();
    if (stops) return x + std::countr_zero(stops) / step * step;
  }
  return x;
}

template <int step>
Bytes repeated(const Byte* pixel) {
  Byte channel_of_lane[Bytes::size];
  for (std::size_t lane = 0; lane < Bytes::size; ++lane) channel_of_lane[lane] = lane % step;
  Bytes pixels(pixel[0]);
  for (Byte c = 1; c < step; ++c) {
    pixels = xsimd::select(load(channel_of_lane) == Bytes(c), Bytes(pixel[c]), pixels);
  }
  return pixels;
}

template <Filter filter, int step>
Index skip_flat(FilteredRow row, Index x) {
  const auto above = [&](Index at) { return load(row.above + at); };
  if (filter == paeth && std::memcmp(row.out + x - step, row.above + x - step, step) == 0) {
    // Paeth picks the pixel above when left equals upper-left, which then stays true.
    return follow<step>(row, x, above, [](Index) { return Bytes(0); });
  }
  // Sub always predicts left; Average does under an equal pixel, and Paeth under a flat row.
  const Bytes left = repeated<step>(row.out + x - step);
  const auto doubt = [&](Index at) {
    return filter == sub ? Bytes(0) : above(at) ^ (filter == average ? left : above(at - step));
  };
  return follow<step>(row, x, [&](Index) { return left; }, doubt);
}

template <Filter filter, int step>
void unfilter_guessing(FilteredRow row) {
  for (int c = 0; c < step; ++c) {  // left of the image lie zeros
    row.out[c] = static_cast<Byte>(row.residuals[c] + predict<filter>(0, row.above[c], 0));
  }
  for (Index x = step; (x = skip_flat<filter, step>(row, x)) < row.size;) {
    if ((x = reconstruct<filter, step>(row, x)) >= row.size) break;
  }
}

// Each byte plus all those before it.
template <std::size_t distance = 1>
Bytes running_sums(Bytes bytes) {
  if constexpr (distance < Bytes::size) {
    return running_sums<2 * distance>(bytes + xsimd::slide_left<distance>(bytes));
  }
  return bytes;
}

// With one byte a pixel there is a quicker way for Sub and Paeth. Both repeat the left pixel until
// a residual is not zero or, for Paeth, the row above changes. So only those places are visited.
template <Filter filter>
void unfilter_runs(FilteredRow row) {
  constexpr Index word = unfilter_margin;
  const auto fill = [&](Index x, Byte value) {
    for (Index i = 0; i < word; i += Bytes::size) Bytes(value).store_unaligned(row.out + x + i);
  };
  Byte left = row.out[0] = row.residuals[0] + predict<filter>(0, row.above[0], 0);
  for (Index first = 1; first < row.size; first += word) {
    std::uint64_t changes = 0;
#pragma GCC unroll 4
    for (Index i = 0; i < word; i += Bytes::size) {
      const Index x = first + i;
      Bytes change = load(row.residuals + x);
      if (filter == paeth) change |= load(row.above + x) ^ load(row.above + x - 1);
      changes |= (change != Bytes(0)).mask() << i;
    }
    if (filter == sub && changes) {  // as quick for many changes as for one
      for (Index x = first; x < first + word; x += Bytes::size) {
        (running_sums(load(row.residuals + x)) + left).store_unaligned(row.out + x);
        left = row.out[x + Bytes::size - 1];
      }
      continue;
    }
    if (row.size - first < word) changes &= (1ull << (row.size - first)) - 1;
    fill(first, left);
    for (; changes; changes &= changes - 1) {
      const Index x = first + std::countr_zero(changes);
      left = row.residuals[x] + predict<filter>(left, row.above[x], row.above[x - 1]);
      fill(x, left);
    }
  }
}

template <Filter filter, int step>
void unfilter_row(FilteredRow row) {
  if constexpr (step == 1 && filter != average) {
    unfilter_runs<filter>(row);
  } else {
    unfilter_guessing<filter, step>(row);
  }
}

template <int step>
bool unfilter_rows(const Byte* scanlines, Index rows, Index size, Byte* out) {
  for (; rows > 0; --rows, scanlines += 1 + size, out += size) {
    const FilteredRow row{scanlines + 1, out - size, out, size};
    switch (scanlines[0]) {
      case none:
        std::memcpy(out, row.residuals, size);
        break;
      case sub:
        unfilter_row<sub, step>(row);
        break;
      case up:
        for (Index x = 0; x < size; x += Bytes::size) {
          (load(row.residuals + x) + load(row.above + x)).store_unaligned(out + x);
        }
        break;
      case average:
        unfilter_row<average, step>(row);
        break;
      case paeth:
        unfilter_row<paeth, step>(row);
        break;
      default:
        return false;
    }
  }
  return true;
}

bool unfilter(const Byte* scanlines, Index rows, Index size, int pixel_bytes, Byte* out) {
  static constexpr decltype(&unfilter_rows<1>) by_pixel_bytes[] = {
      unfilter_rows<1>, unfilter_rows<2>, unfilter_rows<3>, unfilter_rows<4>,
      nullptr,          unfilter_rows<6>, nullptr,          unfilter_rows<8>};
  return by_pixel_bytes[pixel_bytes - 1](scanlines, rows, size, out);
}

}  // namespace

REGIONKIT_PROVIDE(UnfilterKernels, {unfilter})

}  // namespace regionkit::simd
