// Bilinear resizing between pixel centres, with no smoothing first. Bytes are rounded in the same
// steps as by OpenCV, with which published tables were made.
#pragma once

#include "regionkit/base/image_view.hpp"

namespace regionkit::foreground {

// For T in uint8_t and float. Both maps have one channel and at least one pixel.
template <class T>
void resize(ImageView<const T> from, ImageView<T> to);

}  // namespace regionkit::foreground
