// Where two people saw an image and one drew a box, no vote can decide. Either the box is wrong or
// the other missed it, and their records say which is likelier:
//   P(real) = p (1 - r) / (p (1 - r) + 1 - p),
// for the author's precision p and the other's recall r. Expectation-maximisation fits both.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "regionkit/consensus/voting.hpp"

namespace regionkit::consensus {

struct LoneBox {
  std::int32_t group, author, other_viewer;
};

// The chance that each box is real. `records` must not count these boxes.
std::vector<double> weigh_lone_boxes(std::span<const LoneBox> boxes,
                                     std::span<const Record> records);

}  // namespace regionkit::consensus
