// How far a crowd agrees: Krippendorff's alpha, F1 between people, and the confusion of labels.
#pragma once

#include <cstdint>
#include <vector>

#include "regionkit/consensus/alpha.hpp"
#include "regionkit/consensus/pairwise.hpp"

namespace regionkit::consensus {

struct ImageAgreement {
  std::int32_t image;
  double alpha;  // NaN for a single viewer
  std::int32_t viewers, boxes;
};

struct Agreement {
  double alpha, f1;
  std::vector<ImageAgreement> images;
  std::vector<ClassAgreement> classes;
  std::vector<PairAgreement> people, pairs;
  std::vector<Confusion> confusions;
};

// Needs people, and a `min_iou` above 0. Throws TooManyOverlaps.
Agreement measure_agreement(const Crowd& crowd, double min_iou, Pacer& pacer);

}  // namespace regionkit::consensus
