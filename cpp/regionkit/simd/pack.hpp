// Copies a strided plane, such as a crop, a channel or a transposed image, to contiguous rows.
#pragma once

#include <cstddef>

#include "regionkit/base/planes.hpp"
#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

struct PackKernels {
  // Items have 1, 2, 4 or 8 bytes, and need not be aligned. `out_stride` is in bytes.
  void (*pack)(Plane plane, std::size_t item_bytes, void* out, std::ptrdiff_t out_stride);
};

}  // namespace regionkit::simd
