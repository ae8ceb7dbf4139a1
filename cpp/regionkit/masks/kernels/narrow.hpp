// Copies labels to bytes, and tells whether a byte could hold each.
#pragma once

#include <cstddef>
#include <cstdint>

#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

struct NarrowKernels {
  using Narrow = bool (*)(const void* labels, std::size_t count, std::uint8_t* bytes);
  Narrow integers[3];  // of 2, 4 and 8 bytes, signed or not
  Narrow floats[2];    // of 4 and 8 bytes
};

}  // namespace regionkit::simd
