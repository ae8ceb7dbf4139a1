// What the fitted score knows about each candidate. Lengths are shares of the photo's sides.
#pragma once

#include <array>
#include <vector>

#include "regionkit/proposals/byte_image.hpp"
#include "regionkit/proposals/candidates.hpp"

namespace regionkit::proposals {

constexpr std::array feature_names{
    "constant",
    // Its regions: see Candidate. The side is the square root of the box's area.
    "outline", "outline * side", "fill", "fill * side", "remaining", "log votes",
    // Its box. Depth runs from -1 at the top of the photo to 1 at the bottom.
    "log area", "log area squared", "log aspect", "log aspect squared", "off centre", "depth",
    "depth squared",
    // The photo's cues inside the box and in a ring around it, less their means over the photo.
    "log contrast", "log contrast * side", "darkness", "darkness around", "contour", "slant",
    "detail", "detail around",
    // How much detail falls from just inside the box's sides to just outside.
    "detail step"};

using Features = std::array<float, feature_names.size()>;

// `photo` is RGB, at any resolution.
std::vector<Features> compute_features(const CandidatePool& pool, ByteView photo);

}  // namespace regionkit::proposals
