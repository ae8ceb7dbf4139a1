// The two definitions of a region's surface. Beyond the array is outside.
#pragma once

#include "regionkit/surfaces/bit_grid.hpp"
#include "regionkit/surfaces/patches.hpp"

namespace regionkit::surfaces {

struct Surface {
  Strips strips;
  BitGrid grid;
  std::vector<std::uint8_t> patches;  // of each point in order; empty if each point weighs 1
  std::size_t size = 0;
  double weight = 0;

  // Empties it, and keeps its memory for the next region.
  void clear(const GridLayout& layout);
};

// The voxels with a neighbour outside. A neighbour differs on at most `connectivity` axes.
void find_border_voxels(const Strips& voxels, const BitGrid& inside, const GridLayout& layout,
                        int connectivity, Surface& surface);

// The corners between voxels of which some are inside and some are not, weighted by area. A corner
// has the coordinates of the last of its eight voxels.
void find_border_corners(const Strips& voxels, const BitGrid& inside, const GridLayout& layout,
                         const PatchAreas& areas, Surface& surface);

}  // namespace regionkit::surfaces
