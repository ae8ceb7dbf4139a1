// Builds one merge tree per strategy. Whatever strategies have in common is computed once: the
// shrunken photo and its contours, then the pixel graph, then the regions and their histograms.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "regionkit/proposals/byte_image.hpp"
#include "regionkit/proposals/merging.hpp"

namespace regionkit::proposals {

enum class Texture { gaussian, lbp };

struct Strategy {
  double shrink;
  ColorSpace color_space;
  double sigma;
  bool diagonals;
  float k;
  std::int32_t min_size;
  ColorSpace histogram_space;
  Texture texture;
  Weights weights;
};

// Is called with a strategy's index, its starting regions and its tree.
using TreeVisitor =
    std::function<void(std::int32_t, const std::shared_ptr<Segmentation>&, const MergeTree&)>;

// `photo` is RGB. No strategy shrinks it below about 32 x 32 pixels.
void build_trees(ByteView photo, const std::vector<Strategy>& strategies, const TreeVisitor& visit);

}  // namespace regionkit::proposals
