// The area of the marching-cubes patch between eight voxels (Lorensen and Cline, 1987).
#pragma once

#include "regionkit/surfaces/strips.hpp"

namespace regionkit::surfaces {

// Indexed by the voxels that are inside: bit 4 * dz + 2 * dy + dx.
using PatchAreas = std::array<double, 256>;

PatchAreas patch_areas(Spacing spacing);

}  // namespace regionkit::surfaces
