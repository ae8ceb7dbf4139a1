// The best class of each pixel after a bilinear resize of the scores, which is never carried out.
// Interpolation is linear, so a class that is best at the four corners of a cell is best all over
// it. Only the other cells are interpolated, and only for the classes that could win in them.
#pragma once

#include <cstddef>

namespace regionkit::semantic {

// One image's float32 scores, with the bytes from one to the next along each axis.
struct Logits {
  const std::byte* data;
  std::ptrdiff_t classes, height, width;
  std::ptrdiff_t class_stride, row_stride, column_stride;
};

// Writes height x width labels of uint8 or uint16. Pixels lie where torch's `interpolate` puts
// them, and the first of equal scores wins. Returns false if a score that matters is NaN.
template <class Label>
bool upsampled_best_class(const Logits& logits, std::size_t height, std::size_t width,
                          bool align_corners, Label* labels);

}  // namespace regionkit::semantic
