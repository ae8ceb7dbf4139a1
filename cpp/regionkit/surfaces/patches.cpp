#include "regionkit/surfaces/patches.hpp"

#include <cmath>

namespace regionkit::surfaces {
namespace {

// The cube's corners that are on the low side of each axis, and the shift to their neighbours.
constexpr unsigned low_side[] = {0x0f, 0x33, 0x55};
constexpr unsigned shift[] = {4, 2, 1};

// The corners that edges of the cube join to the first of them.
unsigned first_group(unsigned corners) {
  unsigned group = 1u << std::countr_zero(corners);
  for (int round = 0; round < 3; ++round) {
    for (int axis = 0; axis < 3; ++axis) {
      const unsigned up = (group & low_side[axis]) << shift[axis];
      group |= corners & (up | (group >> shift[axis] & low_side[axis]));
    }
  }
  return group;
}

// A patch joins the middles of the edges that leave a group of up to four corners. Its flat parts
// face along an axis, a face's diagonal or the cube's, so a few areas make up all of them.
class Facets {
 public:
  explicit Facets(Spacing s) : face_{s[1] * s[2], s[0] * s[2], s[0] * s[1]} {
    const auto square = [&](int axis) { return face_[axis % 3] * face_[axis % 3]; };
    corner_ = std::sqrt(square(0) + square(1) + square(2)) / 8;
    for (int axis = 0; axis < 3; ++axis) {
      edge_[axis] = std::sqrt(square(axis + 1) + square(axis + 2)) / 2;
    }
  }

  double area_around(unsigned group) const {
    unsigned edges[3];  // within the group, along each axis: a bit at each one's lower end
    for (int axis = 0; axis < 3; ++axis)
      edges[axis] = group & low_side[axis] & group >> shift[axis];
    const auto ends = [&](int axis) {
      return edges[axis % 3] | edges[axis % 3] << shift[axis % 3];
    };
    const int size = std::popcount(group);
    if (size == 1) return corner_;
    for (int axis = 0; axis < 3; ++axis) {
      if (size == 2 && edges[axis]) return edge_[axis];
      if (size == 3 && !edges[axis]) return face_[axis] / 2 + 3 * corner_;
      if (size == 4 && !edges[axis]) return face_[axis];
    }
    // Four corners, with an edge along each axis: a path through the cube, or else a star.
    for (int middle = 0; middle < 3; ++middle) {
      if (ends(middle + 1) & ends(middle + 2)) continue;
      return 4 * corner_ + (edge_[(middle + 1) % 3] + edge_[(middle + 2) % 3]) / 2;
    }
    return 6 * corner_;
  }

 private:
  double face_[3];  // the cube's cross-section
  double edge_[3];  // the rectangle that cuts off an edge
  double corner_;   // the triangle that cuts off a corner
};

}  // namespace

PatchAreas patch_areas(Spacing spacing) {
  const Facets facets(spacing);
  PatchAreas areas{};
  for (unsigned inside = 0; inside < 128; ++inside) {
    // The patch wraps the side with fewer corners.
    for (unsigned left = std::popcount(inside) <= 4 ? inside : 255 - inside; left;) {
      const unsigned group = first_group(left);
      areas[inside] += facets.area_around(group);
      left ^= group;
    }
    areas[255 - inside] = areas[inside];
  }
  return areas;
}

}  // namespace regionkit::surfaces
