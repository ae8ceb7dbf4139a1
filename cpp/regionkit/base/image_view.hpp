#pragma once

#include <cstddef>

namespace regionkit {

// Borrowed pixels: rows without padding, channels interleaved.
template <class T>
struct ImageView {
  T* data;
  std::ptrdiff_t height;
  std::ptrdiff_t width;
  std::ptrdiff_t channels = 1;

  std::ptrdiff_t pixels() const { return height * width; }
  T* row(std::ptrdiff_t y) const { return data + y * width * channels; }
};

}  // namespace regionkit
