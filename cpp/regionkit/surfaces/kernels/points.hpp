// The steps of the search in nearest.hpp, each one pass over a set of points.
#pragma once

#include <cstddef>

#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

constexpr std::size_t point_padding = 16;

// Columns of whole numbers: z, y, x and a tag. A query's tag is its position in the results. A
// target's has bit 2 * axis if the voxel before it is a target too, and the next bit for the one
// after it. A set that is passed in is not empty, and each column goes on for `point_padding`
// copies of its first entry.
struct Points {
  float* columns[4];
  std::size_t count;
};

struct PointBounds {
  float low[3], high[3];
};

struct PointKernels {
  // Copies the queries that lie above `middle` on an axis, or else those that do not.
  void (*take_half)(const Points& queries, int axis, float middle, bool above, Points& out);

  PointBounds (*bounds)(const Points& points);

  // Copies the targets that may be the nearest to some point in the box. `scale` is the squared
  // spacing, in any unit.
  void (*take_candidates)(const Points& targets, const PointBounds& box, const float* scale,
                          Points& out);

  // Lowers each query's entry of `squares` to its squared distance from the nearest target.
  void (*try_all)(const Points& queries, const Points& targets, const double* spacing,
                  double* squares);
};

}  // namespace regionkit::simd
