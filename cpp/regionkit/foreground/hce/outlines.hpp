// Outlines of regions, and polygons that follow them: OpenCV's `findContours` and `approxPolyDP`.
#pragma once

#include <span>
#include <vector>

#include "regionkit/base/pacer.hpp"
#include "regionkit/foreground/bit_map.hpp"

namespace regionkit::foreground {

struct Point {
  std::int32_t x, y;

  bool operator==(const Point&) const = default;
};

// Suzuki and Abe's border following (CVGIP 1985). An outer outline starts at its region's first
// pixel, and a hole's at the pixel to the west of the hole's first.
void trace_outline(const BitMap& map, Point start, bool is_hole, std::vector<Point>& outline);

// The number of corners that Douglas and Peucker's method keeps of an open path of distinct
// points. As in OpenCV from 4.13 on, distances are to a segment and not to its whole line.
std::int64_t count_corners(std::span<const Point> path, double tolerance, Pacer& pacer);

}  // namespace regionkit::foreground
