// Mean boundary accuracy (Cheng et al., CascadePSP, CVPR 2020): pixel accuracy near the truth's
// boundary, averaged over five radii from 1 towards (width + height) / 300. A pixel is near if a
// disc around it covers both foreground and background.
#pragma once

#include <vector>

#include "regionkit/foreground/bit_map.hpp"

namespace regionkit::foreground {

class BoundaryBands {
 public:
  explicit BoundaryBands(const BitMap& truth);

  // Both maps have the shape of the bands. NaN if the truth has no boundary.
  double mean_accuracy(const BitMap& pred, const BitMap& truth) const;

 private:
  std::vector<BitMap> bands_;
};

}  // namespace regionkit::foreground
