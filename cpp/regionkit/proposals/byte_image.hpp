#pragma once

#include <cstdint>

#include "regionkit/base/buffer.hpp"
#include "regionkit/base/image_view.hpp"
#include "regionkit/proposals/kernels/color.hpp"

namespace regionkit::proposals {

using simd::ColorSpace;
using ByteView = ImageView<const std::uint8_t>;

// An image of bytes that owns its pixels.
struct ByteImage {
  ByteImage(std::ptrdiff_t rows, std::ptrdiff_t columns, std::ptrdiff_t depth)
      : height(rows), width(columns), channels(depth), bytes(rows * columns * depth) {}

  std::uint8_t* row(std::ptrdiff_t y) { return &bytes[y * width * channels]; }
  operator ByteView() const { return {bytes.begin(), height, width, channels}; }

  std::ptrdiff_t height, width, channels;
  Buffer<std::uint8_t> bytes;
};

inline ByteImage converted(ByteView rgb, ColorSpace space) {
  ByteImage result(rgb.height, rgb.width, space < ColorSpace::hue ? 3 : 1);
  simd::kernels<simd::ColorKernels>().convert(rgb.data, rgb.pixels(), space, result.row(0));
  return result;
}

}  // namespace regionkit::proposals
