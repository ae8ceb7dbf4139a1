// Shrinks an image by averaging cells of whole pixels, so that a box or a mask found in the
// small image maps back to whole pixels.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "regionkit/base/box.hpp"
#include "regionkit/proposals/byte_image.hpp"

namespace regionkit::proposals {

// Up to here, a float holds every coordinate and 32 bits hold the sum of a column of bytes.
constexpr std::ptrdiff_t max_side = 1 << 24;

struct Shape {
  std::int32_t height, width;

  static Shape of(ByteView image) {
    return {static_cast<std::int32_t>(image.height), static_cast<std::int32_t>(image.width)};
  }
};

// The first pixel of a cell, when `pixels` are split into `cells`.
inline std::int32_t cell_start(std::int64_t cell, std::int64_t cells, std::int64_t pixels) {
  return static_cast<std::int32_t>(cell * pixels / cells);
}

inline Box<std::int32_t> enlarged(const Box<std::int32_t>& box, Shape from, Shape to) {
  return {cell_start(box.x1, from.width, to.width), cell_start(box.y1, from.height, to.height),
          cell_start(box.x2, from.width, to.width), cell_start(box.y2, from.height, to.height)};
}

// Maps boxes in a small image to the frame of the photo that it shows, without a division each.
class Placement {
 public:
  Placement(Shape small, const Box<std::int32_t>& frame);

  Box<std::int32_t> operator()(const Box<std::int32_t>& box) const {
    return {xs_[box.x1], ys_[box.y1], xs_[box.x2], ys_[box.y2]};
  }

 private:
  std::vector<std::int32_t> xs_, ys_;
};

// Divides each side by the factor, if above 1, leaving at least one pixel.
inline Shape shrunk(Shape shape, double factor) {
  const auto divided = [&](std::int32_t side) {
    return std::max<std::int32_t>(side / std::max(factor, 1.0), 1);
  };
  return {divided(shape.height), divided(shape.width)};
}

// The image is grey or RGB.
ByteImage shrink(ByteView image, double factor);

ByteImage cropped(ByteView image, const Box<std::int32_t>& box);

}  // namespace regionkit::proposals
