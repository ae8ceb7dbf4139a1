// Hierarchical grouping (Uijlings et al., 2013): merges the most similar pair of touching regions
// until one is left. The similarity of regions a and b is a weighted sum of
//   colour, texture   the intersection of their histograms
//   size              1 - (a + b) / image
//   fill              1 - (the box around both - a - b) / image
//   boundary          1 - the mean contour strength along their border
#pragma once

#include <cstdint>
#include <vector>

#include "regionkit/proposals/histograms.hpp"
#include "regionkit/proposals/region_graph.hpp"

namespace regionkit::proposals {

struct Similarity {
  double color, texture, size, fill, boundary;  // weights, none negative
  const Histograms *colors, *textures;          // of the graph's regions; null if the weight is 0
};

struct Merge {
  std::int32_t children[2];  // the lower first
  Outline seam;              // where they touched
};

// The n starting regions come first, and merge i makes region n + i.
struct MergeTree {
  std::int32_t height, width;
  std::vector<Region> regions;
  std::vector<Merge> merges;
};

// Ties go to the earliest of the graph's borders. A region with more than 128 neighbours is
// compared with them all only once in (neighbours / 128) merges, which keeps the time near-linear.
MergeTree merge_regions(const RegionGraph& graph, const Similarity& similarity);

}  // namespace regionkit::proposals
