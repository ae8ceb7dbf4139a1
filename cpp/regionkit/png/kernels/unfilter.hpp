// Undoes PNG's row filters (PNG specification, section 9), skipping the stretches of zero
// residuals that make up nearly all of a mask.
#pragma once

#include <cstddef>
#include <cstdint>

#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

// One row: `size` bytes each of residuals, of the finished row above, and of output.
// The kernel may read `margin` bytes past each, and write as many past the output.
struct FilteredRow {
  static constexpr std::ptrdiff_t margin = 64;

  const std::uint8_t* residuals;
  const std::uint8_t* above;
  std::uint8_t* out;
  std::ptrdiff_t size;
};

struct UnfilterKernels {
  // filter is 0 to 4. pixel_bytes is 1, 2, 3, 4, 6 or 8, and divides row.size.
  void (*unfilter_row)(FilteredRow row, int filter, int pixel_bytes);
};

}  // namespace regionkit::simd
