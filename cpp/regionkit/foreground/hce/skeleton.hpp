#pragma once

#include "regionkit/base/pacer.hpp"
#include "regionkit/foreground/bit_map.hpp"

namespace regionkit::foreground {

// Thins a map to lines, exactly as scikit-image's `skeletonize` does.
BitMap skeleton(const BitMap& map, Pacer& pacer);

}  // namespace regionkit::foreground
