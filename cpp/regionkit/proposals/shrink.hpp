// Shrinks an image by averaging cells of whole pixels, so that a box or a mask found in the
// small image maps back to whole pixels.
#pragma once

#include <cstdint>

#include "regionkit/base/box.hpp"
#include "regionkit/proposals/byte_image.hpp"

namespace regionkit::proposals {

// Up to here, a float holds every coordinate and 32 bits hold the sum of a column of bytes.
constexpr std::ptrdiff_t max_side = 1 << 24;

struct Shape {
  std::int32_t height, width;
};

// The first pixel of a cell, when `pixels` are split into `cells`.
inline std::int32_t cell_start(std::int64_t cell, std::int64_t cells, std::int64_t pixels) {
  return static_cast<std::int32_t>(cell * pixels / cells);
}

inline Box<std::int32_t> enlarged(const Box<std::int32_t>& box, Shape from, Shape to) {
  return {cell_start(box.x1, from.width, to.width), cell_start(box.y1, from.height, to.height),
          cell_start(box.x2, from.width, to.width), cell_start(box.y2, from.height, to.height)};
}

// Divides each side of a grey or RGB image by the factor, if above 1, leaving at least one pixel.
ByteImage shrink(ByteView image, double factor);

}  // namespace regionkit::proposals
