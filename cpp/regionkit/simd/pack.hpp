// Copies a strided row of bytes, such as one channel of an image, to contiguous memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

struct PackKernels {
  void (*pack_row)(const std::uint8_t* row, std::ptrdiff_t step, std::ptrdiff_t size,
                   std::uint8_t* out);
};

}  // namespace regionkit::simd
