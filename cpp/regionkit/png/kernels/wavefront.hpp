// Undoes PNG's row filters for a band of rows at once, in a time that does not depend on the
// pixels. That suits soft maps, whose residuals are seldom zero.
#pragma once

#include <cstddef>
#include <cstdint>

#include "regionkit/png/kernels/unfilter.hpp"

namespace regionkit::simd {

constexpr std::ptrdiff_t wavefront_rows = 16;

struct WavefrontKernels {
  // As UnfilterKernels::unfilter, for `wavefront_rows` rows with one byte a pixel. Returns false,
  // and writes nothing, if a filter is unknown or the rows are better taken one at a time.
  bool (*unfilter_band)(const std::uint8_t* scanlines, std::ptrdiff_t size, std::uint8_t* out);
};

}  // namespace regionkit::simd
