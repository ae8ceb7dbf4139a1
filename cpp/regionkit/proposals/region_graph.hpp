// The regions of a segmentation and the borders between those that touch side by side.
#pragma once

#include <cstdint>
#include <vector>

#include "regionkit/base/box.hpp"
#include "regionkit/proposals/byte_image.hpp"
#include "regionkit/proposals/segmentation.hpp"

namespace regionkit::proposals {

// A boundary: its length in pixel sides, with the contour strength (0..255) summed along it.
struct Outline {
  std::int64_t length = 0, strength = 0;

  Outline& operator+=(const Outline& other) {
    length += other.length, strength += other.strength;
    return *this;
  }
  double mean_strength() const { return length ? strength / (255.0 * length) : 0; }
};

struct Region {
  Box<std::int32_t> box;
  std::int32_t size = 0;
  std::int32_t on_image_edge = 0;  // pixel sides on the edge of the image
  Outline outline;                 // shared with other regions
};

// The union of two regions that touch along `shared_border`.
inline Region united(const Region& a, const Region& b, const Outline& shared_border) {
  return {enclosing(a.box, b.box),
          a.size + b.size,
          a.on_image_edge + b.on_image_edge,
          {a.outline.length + b.outline.length - 2 * shared_border.length,
           a.outline.strength + b.outline.strength - 2 * shared_border.strength}};
}

struct Border {
  std::int32_t regions[2];
  Outline outline;
};

struct RegionGraph {
  // A pixel side is as strong as the stronger of its two pixels in `contours`, which has the
  // segmentation's shape and one channel.
  RegionGraph(const Segmentation& segmentation, ByteView contours);

  std::int32_t height, width;
  std::vector<Region> regions;
  std::vector<Border> borders;  // in order of their lower region, and then their higher
};

}  // namespace regionkit::proposals
