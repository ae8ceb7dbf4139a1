// How much a box would add to the cover of some weighted boxes. A box covers another by
// max(IoU - 1/2, 0), which is half of what it earns towards average recall.
#pragma once

#include <cstddef>

#include "regionkit/base/box.hpp"
#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

// Sums are taken in this many parts on every target, so that they round alike.
constexpr std::size_t coverage_lanes = 16;

// One array per column.
struct Targets {
  const float *x1, *y1, *x2, *y2, *area, *weight;
  float* covered;  // the best IoU so far, and at least 1/2
};

// Some of the targets. Both ends are multiples of coverage_lanes.
struct Stretch {
  std::size_t first, last;
};

struct CoverageKernels {
  // The sum of weight * max(IoU - covered, 0).
  float (*gain)(Box<float> box, Targets targets, const Stretch* ranges, std::size_t count);
  // Raises `covered` to the IoU.
  void (*cover)(Box<float> box, Targets targets, const Stretch* ranges, std::size_t count);
};

}  // namespace regionkit::simd
