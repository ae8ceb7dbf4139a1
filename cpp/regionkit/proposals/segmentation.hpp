// Graph segmentation (Felzenszwalb and Huttenlocher, 2004). In rising order, an edge of weight w
// joins its two regions if w <= (the region's heaviest joining edge + k / its size) for both.
// Then, in the same order, each edge joins its regions if either is smaller than min_size.
#pragma once

#include <cstdint>

#include "regionkit/base/buffer.hpp"
#include "regionkit/proposals/pixel_graph.hpp"

namespace regionkit::proposals {

struct Segmentation {
  std::int32_t height, width, regions;
  Buffer<std::int32_t> labels;  // numbered from 0 in raster order; -1 outside the graph's mask
};

// A strict segmentation tests with < in place of <=.
Segmentation segment(const PixelGraph& graph, float k, std::int32_t min_size, bool strict);

}  // namespace regionkit::proposals
