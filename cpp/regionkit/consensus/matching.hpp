// Pairs boxes with true boxes of the same image, one to one: greedily by IoU, down to 0.3.
#pragma once

#include <cstdint>
#include <vector>

#include "regionkit/consensus/crowd.hpp"

namespace regionkit::consensus {

struct Match {
  std::int32_t pred, truth;  // rows
  double iou;
};

// `both` holds the boxes, and from row `first_truth` on the true boxes.
std::vector<Match> match_boxes(const Crowd& both, std::int32_t first_truth);

}  // namespace regionkit::consensus
