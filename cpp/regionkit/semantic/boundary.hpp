// Boundary IoU (Cheng, Girshick, Dollar, Berg and Kirillov, CVPR 2021), for all classes in one
// pass. A class's band is its mask minus the mask's erosion by a square of side 2 * radius + 1,
// with the image edge as background; IoU is then taken between the true and the predicted band.
#pragma once

#include <cstdint>

#include "regionkit/semantic/runs.hpp"

namespace regionkit::semantic {

constexpr std::size_t max_radius = 32767;

// Adds each class's pixels in both bands, and in either, leaving out those of void truth. The
// arrays have one size, in rows of `width`; radius is from 1 to max_radius. Returns false,
// part-way, at a value that is neither a class nor void.
bool count_bands(Labels pred, Labels truth, std::size_t width, std::size_t radius, Classes classes,
                 std::int64_t* in_both, std::int64_t* in_either);

}  // namespace regionkit::semantic
