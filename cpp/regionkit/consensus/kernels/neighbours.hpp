// Finds, among boxes sorted by x1, the later ones that overlap one of them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

// After the last box come this many more, whose x1 is the largest double and whose other columns
// are 0.
constexpr std::size_t box_padding = 8;

// One array per column.
struct SortedBoxes {
  const double *x1, *y1, *x2, *y2, *area;
  const std::int32_t* id;
};

struct NeighbourKernels {
  // Writes the ids of the boxes after `box` whose IoU with it is above `least`, and whose shared
  // area starts at `top` or below. Returns their number.
  std::size_t (*find)(SortedBoxes boxes, std::size_t box, double least, double top,
                      std::int32_t* found);
};

}  // namespace regionkit::simd
