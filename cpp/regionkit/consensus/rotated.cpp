#include "regionkit/consensus/rotated.hpp"

#include <cmath>
#include <span>
#include <vector>

namespace regionkit::consensus {
namespace {

// Twice the triangle's area; its sign tells on which side of the line `from`-`to` the point lies.
double cross(Point from, Point to, Point point) {
  return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

double signed_area(std::span<const Point> polygon) {
  double sum = 0;
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    sum += cross(polygon[0], polygon[i - 1], polygon[i]);
  }
  return sum / 2;
}

std::vector<Point> clipped(std::span<const Point> polygon, Point from, Point to, double side) {
  std::vector<Point> inside;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Point p = polygon[i], q = polygon[(i + 1) % polygon.size()];
    const double p_depth = side * cross(from, to, p), q_depth = side * cross(from, to, q);
    if (p_depth >= 0) inside.push_back(p);
    if ((p_depth >= 0) != (q_depth >= 0)) {
      const double share = p_depth / (p_depth - q_depth);
      inside.push_back({p.x + share * (q.x - p.x), p.y + share * (q.y - p.y)});
    }
  }
  return inside;
}

}  // namespace

double iou(const Quadrilateral& a, const Quadrilateral& b) {
  const double a_area = signed_area(a), b_area = signed_area(b);
  if (a_area == 0 || b_area == 0) return 0;
  std::vector<Point> polygon(a.begin(), a.end());
  for (std::size_t i = 0; i < b.size(); ++i) {
    polygon = clipped(polygon, b[i], b[(i + 1) % b.size()], std::copysign(1.0, b_area));
  }
  const double shared = std::abs(signed_area(polygon));
  return shared / (std::abs(a_area) + std::abs(b_area) - shared);
}

}  // namespace regionkit::consensus
