// Undoes PNG's row filters (PNG specification, section 9), skipping the stretches of zero
// residuals that make up nearly all of a mask.
#pragma once

#include <cstddef>
#include <cstdint>

#include "regionkit/simd/dispatch.hpp"

namespace regionkit::png {
enum Filter { none, sub, up, average, paeth };
}

namespace regionkit::simd {

// The kernel may read this many bytes past the scanlines, and read and write as many past `out`.
constexpr std::ptrdiff_t unfilter_margin = 64;

struct UnfilterKernels {
  // Each of the scanlines is a filter byte and `size` residuals. The finished row above the first
  // lies just before `out`. pixel_bytes is 1, 2, 3, 4, 6 or 8, and divides `size`. Returns false at
  // an unknown filter.
  bool (*unfilter)(const std::uint8_t* scanlines, std::ptrdiff_t rows, std::ptrdiff_t size,
                   int pixel_bytes, std::uint8_t* out);
};

}  // namespace regionkit::simd
