// From a crowd's boxes to its consensus: group, learn, fuse and vote.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "regionkit/consensus/fusion.hpp"
#include "regionkit/consensus/voting.hpp"

namespace regionkit::consensus {

struct Method {
  Grouping grouping;
  Fusion fusion;
  std::optional<double> min_support;
};

struct Consensus {
  std::vector<Box<double>> boxes;  // these three have an entry for each group, kept or not
  std::vector<std::int32_t> images;
  std::vector<Verdict> verdicts;
  std::vector<std::int32_t> group_of_row;
  std::vector<std::int32_t> viewers;  // of each image; empty for an anonymous crowd
  std::vector<Habit> habits;          // of each person
  std::vector<Record> records;
};

// Grouping by overlap and weighted fusion need people. Throws Overcrowded.
Consensus aggregate(const Crowd& crowd, const Method& method, Pacer& pacer);

}  // namespace regionkit::consensus
