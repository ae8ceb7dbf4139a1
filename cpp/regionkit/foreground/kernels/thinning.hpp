// One pass of Zhang and Suen's thinning (CACM 1984) over a tile of 64 columns, a bit for each.
#pragma once

#include <cstddef>
#include <cstdint>

#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

constexpr int thinning_rows = 8;

struct ThinningKernels {
  // Each of the two passes writes the pixels that it removes, and returns the OR of those words.
  // A word's neighbours above and below are next to it, and those beside it `stride` away.
  std::uint64_t (*removed[2])(const std::uint64_t* tile, std::ptrdiff_t stride, std::uint64_t* out);
};

}  // namespace regionkit::simd
