// Orders candidates so that each prefix covers as many objects as it can.
//
// Each of the first picks is the box that would add most to the expected average recall, which
// favours the middle of a cluster. Each later pick has the best odds after a penalty for its
// largest overlap with an earlier pick.
#pragma once

#include <vector>

#include "regionkit/proposals/candidates.hpp"
#include "regionkit/proposals/proposal.hpp"

namespace regionkit::proposals {

struct Pick {
  Box<std::int32_t> box;
  BoxOrigin source;
  float value;  // what it adds to the earlier picks, which never rises
};

// Adds to the picks in a frame until there are `count`; a smaller count gives the start of the same
// list. `odds` are each candidate's of being an object's box. Earlier picks may have come from
// other candidates.
void pick_boxes(const std::vector<Candidate>& candidates, const std::vector<float>& odds,
                const Box<std::int32_t>& frame, std::size_t count, std::vector<Pick>& picks);

}  // namespace regionkit::proposals
