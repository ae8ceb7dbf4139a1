#pragma once

#include <cstdint>
#include <vector>

#include "regionkit/base/image_view.hpp"

namespace regionkit::proposals {

using PictureView = ImageView<const std::uint8_t>;

// An image of bytes that owns its pixels.
struct Picture {
  Picture(std::ptrdiff_t rows, std::ptrdiff_t columns, std::ptrdiff_t depth)
      : height(rows), width(columns), channels(depth), bytes(rows * columns * depth) {}

  std::uint8_t* row(std::ptrdiff_t y) { return &bytes[y * width * channels]; }
  PictureView view() const { return {bytes.data(), height, width, channels}; }

  std::ptrdiff_t height, width, channels;
  std::vector<std::uint8_t> bytes;
};

}  // namespace regionkit::proposals
