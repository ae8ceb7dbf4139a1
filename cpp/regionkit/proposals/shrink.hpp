// Shrinks a picture by averaging cells of whole pixels, so that a box or a mask found in the
// small picture maps back exactly.
#pragma once

#include <cstdint>

#include "regionkit/proposals/picture.hpp"

namespace regionkit::proposals {

// The first pixel of a cell, when `pixels` are split into `cells`.
inline std::int32_t cell_start(std::int64_t cell, std::int64_t cells, std::int64_t pixels) {
  return static_cast<std::int32_t>(cell * pixels / cells);
}

// The new height and width are at least 1, and at most the picture's own.
Picture shrink(PictureView picture, std::ptrdiff_t height, std::ptrdiff_t width);

}  // namespace regionkit::proposals
