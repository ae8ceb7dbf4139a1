// Per-pixel texture responses, as bytes that fall into ten histogram bins.
// Beyond the picture, its edge pixels repeat.
#pragma once

#include "regionkit/proposals/picture.hpp"

namespace regionkit::proposals {

constexpr int texture_bins = 10;

// For each channel, blurred with sigma 1, the positive part of its slope in eight directions
// (Uijlings et al., 2013). A bin is 4 grey levels per pixel wide, and the last is open.
Picture gaussian_derivatives(PictureView picture);

// For each channel, how many of the eight neighbours are at least as bright as the pixel, or 9 if
// they do not form one arc (Ojala, Pietikainen and Maenpaa, 2002).
Picture local_binary_patterns(PictureView picture);

}  // namespace regionkit::proposals
