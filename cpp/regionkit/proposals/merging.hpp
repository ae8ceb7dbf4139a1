// Hierarchical grouping (Uijlings et al., 2013): merges the most similar pair of touching regions
// until one is left. The similarity of regions a and b is a weighted sum of
//   colour, texture   the intersection of their histograms
//   size              1 - (a + b) / image
//   fill              1 - (the box around both - a - b) / image
//   boundary          1 - the mean contour strength along their border
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "regionkit/proposals/histograms.hpp"
#include "regionkit/proposals/region_graph.hpp"

namespace regionkit::proposals {

// The weight of each similarity. None is negative.
struct Weights {
  double color, texture, size, fill, boundary;
};

// Two regions that were compared, and where they touched.
struct Pair {
  std::int32_t first, second;
  Outline shared_border;
};

// The n starting regions come first, and merge i makes region n + i.
struct MergeTree {
  std::vector<Region> regions;
  std::vector<std::array<std::int32_t, 2>> children;  // of each merge, the lower first
  std::vector<Pair> pairs;
};

// The histograms are of the graph's regions, or null where their weight is 0.
//
// Ties go to the earliest of the graph's borders. A region with more than 128 neighbours is
// compared with them all only once in (neighbours / 128) merges, which keeps the time near-linear.
MergeTree merge_regions(const RegionGraph& graph, const Weights& weights, const Histograms* colors,
                        const Histograms* textures);

}  // namespace regionkit::proposals
