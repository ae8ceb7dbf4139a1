// Orders candidates so that each prefix covers as many objects as it can.
//
// A candidate's odds of being an object are 2^(coefficients . features). Each of the first picks is
// the box that would add most to the average recall if the likeliest candidates were the objects,
// which favours the middle of a cluster. Each later pick has the best odds after a penalty for its
// largest overlap with an earlier pick.
#pragma once

#include <vector>

#include "regionkit/proposals/features.hpp"
#include "regionkit/proposals/proposal.hpp"

namespace regionkit::proposals {

// Picks up to `count`; a smaller count gives the start of the same list.
Proposals rank_by_features(const CandidatePool& pool, const std::vector<Features>& features,
                           const Features& coefficients, std::size_t count);

}  // namespace regionkit::proposals
