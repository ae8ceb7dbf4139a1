// The best class of each pixel, from scores stored class by class or pixel by pixel.
#pragma once

#include <cstddef>
#include <cstdint>

#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

// Reads `classes` planes of `pixels` scores or, if `interleaved`, `pixels` rows of `classes`. The
// first of equal scores wins. Returns false if any score is NaN.
using BestClass = bool (*)(const void* scores, std::size_t classes, std::size_t pixels,
                           bool interleaved, std::uint16_t* best);

struct ArgmaxKernels {
  BestClass of_bytes, of_halves, of_floats, of_doubles;
};

}  // namespace regionkit::simd
