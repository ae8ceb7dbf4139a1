// Where a photo has outlines. With g the colour gradient's length and m its mean nearby, a pixel's
// contour strength is g^2 / (g^2 + (0.7 m + 6)^2): a lone edge counts for more than one in texture.
#pragma once

#include "regionkit/proposals/byte_image.hpp"

namespace regionkit::proposals {

// One channel, which spans 0..255.
ByteImage contours(ByteView lab);

// The channels of `cues`: L, a and b; whether a pixel is dark; its contour strength; how diagonal
// its gradient is, and how much of an upright edge; and the root of that gradient's length.
enum Cue { lightness, red, yellow, darkness, contour, slant, upright, detail, cue_channels };

ByteImage cues(ByteView lab);

}  // namespace regionkit::proposals
