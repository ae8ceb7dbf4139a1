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
  float outline = -1;  // its mean contour strength, where the image's edge has none
  float fill;          // the share of its box that the region fills
  float raggedness;    // the length of its outline over that of its box
  float on_edge;       // the share of its outline on the image's edge
  float seam;          // the contour strength between its two parts

  // These are summed over the votes.
  float votes = 0, outlines = 0, fills = 0;
  float remaining = 0;   // log2 of its size over the mean of the regions left when it was formed
  float resolution = 0;  // log2 of its size in its segmentation's pixels
  float formed = 0;      // how many votes are nodes of their tree, and not just pairs
  float survival = 0;    // log2 of how much those nodes grew at their next merge
};

class CandidatePool {
 public:
  explicit CandidatePool(const BoxLimits& limits) : limits_(limits), slots_(1024) {}

  // `boxes` are those of the tree's regions, in the photo.
  void add(std::int32_t number, const MergeTree& tree, const std::vector<Box<std::int32_t>>& boxes);
  const std::vector<Candidate>& candidates() const { return candidates_; }

 private:
  struct Slot {
    std::uint64_t cell = 0;  // 0 if the slot is free
    std::int32_t candidate = 0;
  };

  // A vote for the box around two regions, which may be the same.
  struct Ballot {
    std::int32_t first, second;
    Outline seam;
    Box<std::int32_t> box;
    std::int32_t candidate;
  };

  std::vector<Ballot> ballots_of(const MergeTree& tree, const std::vector<Box<std::int32_t>>& boxes,
                                 const std::vector<std::int32_t>& parents);
  Slot& slot_of(std::uint64_t cell);
  std::int32_t candidate_in(std::uint64_t cell);

  BoxLimits limits_;
  std::vector<Candidate> candidates_;
  std::vector<Slot> slots_;  // a hash table with linear probing, at most half full
};

}  // namespace regionkit::proposals
