#include "regionkit/foreground/hce/outlines.hpp"

namespace regionkit::foreground {
namespace {

// Anticlockwise from the east.
constexpr Point steps[8] = {{1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}, {0, 1}, {1, 1}};

Point neighbour(Point point, int direction) {
  return {point.x + steps[direction & 7].x, point.y + steps[direction & 7].y};
}

struct Vector {
  double x, y;
};

Vector operator-(Point a, Point b) { return {double(a.x - b.x), double(a.y - b.y)}; }
double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y; }
double squared_cross(Vector a, Vector b) {
  return (a.x * b.y - a.y * b.x) * (a.x * b.y - a.y * b.x);
}

// The place of the point between two others that is furthest from their segment, or `first` if
// none is beyond the tolerance. Squared distances are scaled by the segment's squared length.
std::size_t furthest(std::span<const Point> path, std::size_t first, std::size_t last,
                     double tolerance) {
  const Vector segment = path[last] - path[first];
  const double length = dot(segment, segment);
  double most = tolerance * tolerance * length;
  std::size_t found = first;
  for (std::size_t at = first + 1; at < last; ++at) {
    const Vector from_first = path[at] - path[first], from_last = path[at] - path[last];
    const double along = dot(from_first, segment);
    const double distance = along < 0        ? dot(from_first, from_first) * length
                            : along > length ? dot(from_last, from_last) * length
                                             : squared_cross(from_first, segment);
    if (distance > most) most = distance, found = at;
  }
  return found;
}

// OpenCV drops such corners afterwards, though never from an upright or level line.
bool is_nearly_straight(Point before, Point corner, Point after, double tolerance) {
  const Vector line = after - before;
  return line.x != 0 && line.y != 0 && dot(corner - before, after - corner) >= 0 &&
         squared_cross(corner - before, line) <= 0.5 * (tolerance * tolerance) * dot(line, line);
}

}  // namespace

void trace_outline(const BitMap& map, Point start, bool is_hole, std::vector<Point>& outline) {
  const auto is_set = [&](Point point) { return map.at(point.y, point.x); };
  outline.assign(1, start);
  const int outside = is_hole ? 8 : 12;
  int back = outside - 1;  // the direction of the previous point
  while (back > outside - 8 && !is_set(neighbour(start, back))) --back;
  if (back == outside - 8) return;

  const Point last = neighbour(start, back);
  for (Point point = start;; back = (back + 4) & 7) {
    do ++back;
    while (!is_set(neighbour(point, back)));
    const Point next = neighbour(point, back);
    if (point == last && next == start) return;
    outline.push_back(point = next);
  }
}

std::int64_t count_corners(std::span<const Point> path, double tolerance, Pacer& pacer) {
  if (path.size() <= 2) return path.size();
  std::vector<Point> corners{path.front()};
  std::vector<std::size_t> ends{path.size() - 1};
  for (std::size_t first = 0; !ends.empty();) {
    pacer.did(ends.back() - first);
    if (const auto split = furthest(path, first, ends.back(), tolerance); split != first) {
      ends.push_back(split);
    } else {
      corners.push_back(path[first = ends.back()]);
      ends.pop_back();
    }
  }

  std::int64_t count = corners.size();
  for (std::size_t at = 1; at + 1 < corners.size(); ++at) {
    // The corner after a dropped one always stays.
    if (is_nearly_straight(corners[at - 1], corners[at], corners[at + 1], tolerance)) --count, ++at;
  }
  return count;
}

}  // namespace regionkit::foreground
