// Pools the boxes of many merge trees. Every starting region counts, and so does every pair of
// regions that was ever compared, merged or not (as in Arbelaez et al., 2014). Boxes that agree to
// about a sixteenth of their sides are votes for one candidate.
#pragma once

#include <cstdint>
#include <vector>

#include "regionkit/proposals/merging.hpp"
#include "regionkit/proposals/proposal.hpp"

namespace regionkit::proposals {

struct Candidate {
  // These come from the vote with the strongest outline.
  Box<std::int32_t> box;
  BoxOrigin source;
  float outline = -1;

  // These are summed over the votes.
  float votes = 0;
  float fill = 0;       // log2 of the share of its box that the region fills
  float remaining = 0;  // log2 of how many regions its tree had left when it was formed
};

class CandidatePool {
 public:
  explicit CandidatePool(const BoxLimits& box_limits) : limits(box_limits), slots_(1024) {}

  // `boxes` are those of the tree's regions, in the photo.
  void add(std::int32_t number, const MergeTree& tree, const std::vector<Box<std::int32_t>>& boxes);
  const std::vector<Candidate>& candidates() const { return candidates_; }

  const BoxLimits limits;

 private:
  struct Slot {
    std::uint64_t cell = 0;  // 0 if the slot is free
    std::int32_t candidate = 0;
  };

  Slot& slot_of(std::uint64_t cell);
  Candidate& candidate_near(const Box<std::int32_t>& box);

  std::vector<Candidate> candidates_;
  std::vector<Slot> slots_;  // a hash table with linear probing, at most half full
};

}  // namespace regionkit::proposals
