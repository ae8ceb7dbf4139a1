// The ranking of Uijlings et al. (2013). A region's rank is its position from the top of its tree
// times a uniform random number; the lowest comes first, and repeated boxes go.
#pragma once

#include <cstdint>
#include <vector>

#include "regionkit/proposals/proposal.hpp"

namespace regionkit::proposals {

// `trees` has the boxes of each tree's nodes, in the photo. A box's score is 1 / (1 + rank).
Proposals rank_randomly(const std::vector<std::vector<Box<std::int32_t>>>& trees,
                        const BoxLimits& limits, std::uint32_t seed, std::size_t count);

}  // namespace regionkit::proposals
