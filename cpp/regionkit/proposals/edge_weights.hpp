// The colour distances between neighbouring pixels of a blurred image.
#pragma once

#include <bit>

#include "regionkit/base/buffer.hpp"
#include "regionkit/proposals/blur.hpp"

namespace regionkit::proposals {

// The weight of an edge that would leave the image. Its bits are above those of any distance.
constexpr float no_edge = std::bit_cast<float>(0x7fffffff);

// For each row, `width` weights in each of the first 2 or 4 directions: right, down, down-right
// and down-left.
Buffer<float> edge_weights(const AnyImage& image, const Blur& blur, int directions);

}  // namespace regionkit::proposals
