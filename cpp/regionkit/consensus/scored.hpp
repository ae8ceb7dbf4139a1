// Weighted boxes fusion of a whole dataset's detections. A crowd's people are the models here.
#pragma once

#include <span>

#include "regionkit/consensus/aggregate.hpp"

namespace regionkit::consensus {

struct Scoring {
  std::span<const double> scores;   // of each row; none is negative
  std::span<const double> weights;  // of each model; all are positive
  double min_iou;
  double min_score;                    // boxes below this are left out
  double min_support, min_confidence;  // groups below either are dropped
};

// If the crowd has no viewings, every model ran on every image.
// Each image's groups come best first. Models are not ranked. Throws TooManyOverlaps.
Consensus fuse_scored(const Crowd& crowd, const Scoring& scoring, Pacer& pacer);

}  // namespace regionkit::consensus
