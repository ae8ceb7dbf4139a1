// The distances from each point of one surface to the nearest point of another.
//
// Most points are within a few voxels of the other surface. They are found 64 at a time, by trying
// the shortest steps in order. The rest go to the search in nearest.hpp.
#pragma once

#include "regionkit/surfaces/nearest.hpp"
#include "regionkit/surfaces/percentiles.hpp"
#include "regionkit/surfaces/surface.hpp"

namespace regionkit::surfaces {

struct Distances {
  double weight;  // the surface's number of points, or its area
  double sum;     // weighted
  double within;  // the weight within the tolerance
  double max;
};

class DistanceFinder {
 public:
  // Only the last `axes` axes exist. `areas` weighs the surfaces that have patches.
  DistanceFinder(Index shape, int axes, Spacing spacing, const PatchAreas& areas, Pacer& pacer);

  // The layout that the surfaces within this extent must have.
  GridLayout layout(const Extent& extent) const;

  // Each distance is also added to `percentiles`. Neither surface is empty.
  Distances measure(const Surface& from, const Surface& to, const GridLayout& layout,
                    double tolerance, Percentiles& percentiles);

 private:
  // Stands for itself and its mirror images.
  struct Step {
    Index gap;
    double distance;
  };

  std::vector<Step> steps_;  // shortest first; no step that is left out is shorter than the last
  int axes_;
  const PatchAreas& areas_;
  Pacer& pacer_;
  NearestSearch search_;
};

}  // namespace regionkit::surfaces
