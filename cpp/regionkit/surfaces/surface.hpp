// The two definitions of a region's surface. Beyond the array is outside.
#pragma once

#include "regionkit/surfaces/bit_grid.hpp"
#include "regionkit/surfaces/patches.hpp"

namespace regionkit::surfaces {

struct Surface {
  Strips strips;
  BitGrid grid;
  std::vector<std::uint8_t> patches;  // of each point in order; empty if each point weighs 1
  double weight = 0;
};

// The voxels with a neighbour outside. A neighbour differs on at most `connectivity` axes.
Surface border_voxels(const Strips& voxels, const BitGrid& inside, const GridLayout& layout,
                      int connectivity);

// The corners between voxels of which some are inside and some are not, weighted by area. A corner
// has the coordinates of the last of its eight voxels.
Surface border_corners(const Strips& voxels, const BitGrid& inside, const GridLayout& layout,
                       const PatchAreas& areas);

}  // namespace regionkit::surfaces
