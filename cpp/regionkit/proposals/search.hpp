// Selective search from end to end: builds the strategies' trees, and ranks their boxes.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "regionkit/proposals/features.hpp"
#include "regionkit/proposals/proposal.hpp"
#include "regionkit/proposals/strategies.hpp"

namespace regionkit::proposals {

// A merge tree, in the form that is returned to the caller.
struct KeptTree {
  std::shared_ptr<Segmentation> start;
  std::vector<std::array<std::int32_t, 2>> children;
  std::vector<Box<std::int32_t>> boxes;  // in the photo
};

struct Search {
  ByteView photo;  // RGB; smaller than `limits.photo` if that was shrunk to a working size
  std::vector<Strategy> strategies;
  BoxLimits limits;
  std::vector<KeptTree>* trees;      // receives one per strategy, unless it is null
  std::function<void()> after_tree;  // may throw to stop the search

  CandidatePool pool() const;
  Proposals fitted(const Features& coefficients, std::size_t count) const;
  Proposals random(std::uint32_t seed, std::size_t count) const;
};

}  // namespace regionkit::proposals
