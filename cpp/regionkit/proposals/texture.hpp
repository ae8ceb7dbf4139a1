// Per-pixel texture responses, as bytes that fall into ten histogram bins.
// Beyond the image, its edge pixels repeat.
#pragma once

#include "regionkit/proposals/byte_image.hpp"

namespace regionkit::proposals {

constexpr int texture_bins = 10;

// For each channel, blurred with sigma 1, the positive part of its derivative in eight directions
// (Uijlings et al., 2013). A bin is 4 grey levels per pixel wide, and the last is open.
ByteImage gaussian_derivatives(ByteView image);

// For each channel, how many of the eight neighbours are at least as bright as the pixel, or 9 if
// they do not form one arc (Ojala, Pietikainen and Maenpaa, 2002).
ByteImage local_binary_patterns(ByteView image);

}  // namespace regionkit::proposals
