// Overlap and surface distances of each region of two volumes.
#pragma once

#include "regionkit/surfaces/distances.hpp"
#include "regionkit/surfaces/regions.hpp"

namespace regionkit::surfaces {

struct Settings {
  Index shape;
  int axes;         // from 1 to 3; the axes before them have a length and a spacing of 1
  Spacing spacing;  // within a factor of 1e9 of each other, as the search uses floats
  bool uses_corners;
  int connectivity;                    // of border voxels
  bool pools;                          // whether a percentile is taken of both directions together
  std::array<double, 2> shares;        // two percentiles, from 0 to 1
  std::span<const double> tolerances;  // one for each region
};

// From the prediction to the truth, and then back. Distances are 0 if either side is empty.
struct Comparison {
  double voxels[2], shared_voxels;
  Distances distances[2];
  double percentiles[2][2];  // by direction, and then by share
};

// Returns nothing if a value is not among its side's members.
std::optional<std::vector<Comparison>> compare(const Labels& pred, const Labels& truth,
                                               const Settings& settings, Pacer& pacer);

}  // namespace regionkit::surfaces
