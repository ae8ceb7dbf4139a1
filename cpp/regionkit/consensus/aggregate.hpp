// From a crowd's boxes to its consensus: group, learn, fuse and vote.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "regionkit/consensus/fusion.hpp"
#include "regionkit/consensus/summaries.hpp"

namespace regionkit::consensus {

struct Method {
  Linking linking;
  Fusion fusion;
  std::optional<double> min_support;
};

struct Consensus {
  std::vector<Box<double>> boxes;  // these two have an entry for each group, kept or not
  std::vector<Verdict> verdicts;
  std::vector<std::int32_t> group_of_row;
  std::vector<AnnotatorScore> people;
  std::vector<Dispute> images;
};

// Grouping by overlap and weighted fusion need people. Throws TooManyOverlaps.
Consensus aggregate(const Crowd& crowd, const Method& method, Pacer& pacer);

}  // namespace regionkit::consensus
