// BiRefNet's BIoU (Zheng et al., 2024) thresholds a grey map's band: the map less its erosion by a
// square, whose radius is 2% of the diagonal. Beyond the edge is black.
#pragma once

#include <cstdint>

#include "regionkit/base/image_view.hpp"

namespace regionkit::foreground {

// Replaces a map by its band.
void keep_band(ImageView<std::uint8_t> map);

}  // namespace regionkit::foreground
