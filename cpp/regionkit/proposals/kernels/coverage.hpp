// How much a box would add to the coverage of some weighted target boxes. Its fit to a target is
// their IoU plus a bonus, or 0 if the IoU is 1/2 or less. With no bonus, max(fit - 1/2, 0) is half
// of that target's average recall.
#pragma once

#include <cstddef>

#include "regionkit/base/box.hpp"
#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

// Sums are taken in this many parts on every target, so that they round alike.
constexpr std::size_t coverage_lanes = 16;

// The target boxes, with one array for each field.
struct BoxColumns {
  const float *x1, *y1, *x2, *y2, *area, *weight;
  float* covered;  // the best fit so far, and at least 1/2
};

// A range of the targets. Both ends are multiples of coverage_lanes.
struct BoxRange {
  std::size_t first, last;
};

struct CoverageKernels {
  // The sum of weight * max(fit - covered, 0).
  float (*gain)(Box<float> box, float bonus, BoxColumns targets, const BoxRange* ranges,
                std::size_t count);
  // Raises `covered` to the fit.
  void (*update)(Box<float> box, float bonus, BoxColumns targets, const BoxRange* ranges,
                 std::size_t count);
};

}  // namespace regionkit::simd
