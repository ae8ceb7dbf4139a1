// Where a photo has outlines. With g the colour gradient's length and m its mean nearby, a pixel's
// contour strength is g^2 / (g^2 + (0.7 m + 6)^2): a lone edge counts for more than one in texture.
#pragma once

#include "regionkit/proposals/picture.hpp"

namespace regionkit::proposals {

// One channel, which spans 0..255.
Picture contours(PictureView lab);

// The channels of `cues`: L, a and b; whether a pixel is dark; its contour strength; how far its
// gradient is from level or upright; and the root of that gradient's length. One more is padding.
enum Cue { lightness, red, yellow, darkness, contour, slant, detail, cue_channels = 8 };

Picture cues(PictureView lab);

}  // namespace regionkit::proposals
