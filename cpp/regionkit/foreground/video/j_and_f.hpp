// DAVIS's scores for one object in one frame (Perazzi et al., CVPR 2016). J is its IoU. F is the F1
// of boundary pixels, which match within 0.8% of the frame's diagonal, rounded up. A boundary pixel
// differs from its east, south or south-east neighbour. Two empty masks score 1 in both.
#pragma once

#include <span>

#include "regionkit/foreground/video/object_mask.hpp"

namespace regionkit::foreground {

struct JAndF {
  double j, f;
};

// One object: the pixels of a mask that have any of these values.
struct Object {
  const ObjectMask& mask;
  std::span<const std::uint8_t> values;
};

// The two masks have one shape.
JAndF j_and_f(Object pred, Object truth);

}  // namespace regionkit::foreground
