// The overlap of rotated rectangles. Two ships side by side can have almost the same upright box.
#pragma once

#include <array>

namespace regionkit::consensus {

struct Point {
  double x, y;
};

// Corners in order, either way round.
using Quadrilateral = std::array<Point, 4>;

// Clips one by each side of the other (Sutherland and Hodgman, 1974). Both must be convex.
double iou(const Quadrilateral& a, const Quadrilateral& b);

}  // namespace regionkit::consensus
