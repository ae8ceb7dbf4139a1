#include "regionkit/simd/unfilter.hpp"

#include <cstring>
#include <xsimd/xsimd.hpp>

namespace regionkit::simd {
namespace {

using Bytes = xsimd::batch<std::uint8_t>;
enum Filter { none, sub, up, average, paeth };

int magnitude(int value) { return value < 0 ? -value : value; }

template <Filter filter>
int predict(int left, int above, int corner) {
  if (filter == sub) return left;
  if (filter == average) return (left + above) / 2;
  const int from_left = magnitude(above - corner);
  const int from_above = magnitude(left - corner);
  const int from_corner = magnitude(left + above - 2 * corner);
  const int nearer = from_above <= from_corner ? above : corner;
  const int nearest = from_above <= from_corner ? from_above : from_corner;
  return from_left <= nearest ? left : nearer;
}

// Each of these filters depends on the pixel to the left, so a row cannot be computed a vector at
// a time. It can be guessed, though: a mask mostly repeats the left pixel (under Sub) or the row
// above. A guess is stored whole, and kept up to the first byte that may contradict it.
template <Filter filter, std::size_t step>
void unfilter(FilteredRow row) {
  const auto [residuals, above, out, size] = row;
  constexpr std::size_t stride = Bytes::size / step * step;
  std::uint8_t left[step] = {}, corner[step] = {};
  for (std::size_t x = 0; x < size;) {
    bool flat;
    do {
      flat = true;
      for (std::size_t c = 0; c < step; ++c) {
        const int predicted = predict<filter>(left[c], above[x + c], corner[c]);
        out[x + c] = left[c] = static_cast<std::uint8_t>(residuals[x + c] + predicted);
        corner[c] = above[x + c];
        flat &= residuals[x + c] == 0;
      }
      x += step;
    } while (x < size && !flat);
    (void)stride;
  }
}

template <std::size_t step>
void unfilter_pixels(FilteredRow row, int filter) {
  if (filter == sub) return unfilter<sub, step>(row);
  if (filter == average) return unfilter<average, step>(row);
  unfilter<paeth, step>(row);
}

void unfilter_row(FilteredRow row, int filter, int pixel_bytes) {
  if (filter == none) {
    std::memcpy(row.out, row.residuals, row.size);
  } else if (filter == up) {
    for (std::size_t x = 0; x < row.size; ++x) row.out[x] = row.residuals[x] + row.above[x];
  } else {
    constexpr void (*by_pixel_bytes[])(FilteredRow, int) = {unfilter_pixels<1>,
                                                            unfilter_pixels<2>,
                                                            unfilter_pixels<3>,
                                                            unfilter_pixels<4>,
                                                            nullptr,
                                                            unfilter_pixels<6>,
                                                            nullptr,
                                                            unfilter_pixels<8>};
    by_pixel_bytes[pixel_bytes - 1](row, filter);
  }
}

}  // namespace

template <>
const UnfilterKernels& compiled<UnfilterKernels, Target::REGIONKIT_TARGET>() {
  static constexpr UnfilterKernels table{unfilter_row};
  return table;
}

}  // namespace regionkit::simd
