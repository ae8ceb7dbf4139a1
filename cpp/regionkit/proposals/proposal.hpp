// The input and output types of the fitted and the random ranking.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "regionkit/base/box.hpp"
#include "regionkit/proposals/shrink.hpp"

namespace regionkit::proposals {

// Which boxes may be proposed, measured in the pixels of the original photo.
struct BoxLimits {
  Shape photo;
  std::int32_t min_side;
  double max_aspect;

  bool allow(const Box<std::int32_t>& box) const {
    const std::int32_t narrow = std::min(box.width(), box.height());
    return narrow >= min_side && std::max(box.width(), box.height()) <= narrow * max_aspect;
  }
};

// The two nodes of a merge tree whose union a box bounds. They may be the same node.
struct BoxOrigin {
  std::int32_t tree, first, second;
};

// Best first. Scores fall strictly, within 0..1, so that sorting by them keeps the order.
struct Proposals {
  std::vector<Box<std::int32_t>> boxes;
  std::vector<float> scores;
  std::vector<BoxOrigin> sources;

  void append(const Box<std::int32_t>& box, float score, BoxOrigin source) {
    boxes.push_back(box);
    scores.push_back(std::min(score, std::nextafter(scores.empty() ? 1 : scores.back(), 0.0f)));
    sources.push_back(source);
  }
};

}  // namespace regionkit::proposals
