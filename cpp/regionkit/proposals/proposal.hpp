// What both kinds of ranking take and give.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "regionkit/base/box.hpp"
#include "regionkit/proposals/shrink.hpp"

namespace regionkit::proposals {

// Boxes are mapped to the photo, which no tree exceeds, and then held to these limits.
struct BoxLimits {
  Shape photo;
  std::int32_t min_side;
  double max_aspect;

  bool allow(const Box<std::int32_t>& box) const {
    const std::int32_t narrow = std::min(box.width(), box.height());
    return narrow >= min_side && std::max(box.width(), box.height()) <= narrow * max_aspect;
  }
};

// The union of two nodes of a tree, which may be the same node.
struct Source {
  std::int32_t tree, first, second;
};

// Best first. Scores fall strictly, within 0..1, so that sorting by them keeps the order.
struct Proposals {
  std::vector<Box<std::int32_t>> boxes;
  std::vector<float> scores;
  std::vector<Source> sources;

  void append(const Box<std::int32_t>& box, float score, Source source) {
    boxes.push_back(box);
    scores.push_back(std::min(score, std::nextafter(scores.empty() ? 1 : scores.back(), 0.0f)));
    sources.push_back(source);
  }
};

}  // namespace regionkit::proposals
