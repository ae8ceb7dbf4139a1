// What the ranking knows about each candidate. Most of it is about the box's own regions and
// surroundings. Its size and place in the photo count only once it fills a fair share of that.
#pragma once

#include <array>
#include <vector>

#include "regionkit/proposals/candidates.hpp"
#include "regionkit/proposals/cue_table.hpp"
#include "regionkit/proposals/kernels/network.hpp"

namespace regionkit::proposals {

using simd::Network;

// A ranking file lists these, and fits only a release that measures them in the same way.
constexpr std::array feature_names{
    "constant",
    // Its best region and its votes: see Candidate.
    "outline", "fill", "raggedness", "on the edge", "seam", "mean outline", "mean fill",
    "remaining", "resolution", "votes", "formed", "survival",
    // Its box. Depth runs from the top of the photo to the bottom.
    "side", "share", "aspect", "elongation", "off centre", "depth", "sides on the edge",
    // How its middle differs in colour from a ring around it, and from each side of that ring.
    // Beside is how its left and right surroundings differ.
    "contrast", "least contrast", "second least contrast", "most contrast", "rim contrast",
    "corner contrast", "beside", "lighter", "redder", "yellower", "more colourful",
    // The cues inside it, in its middle and around it, less their means over the tile.
    "darkness", "darkness around", "contour", "contour in the middle", "contour around", "slant",
    "slant in the middle", "slant around", "upright", "detail", "detail in the middle",
    "detail around", "least detail around",
    // How much the cues fall from just inside its sides to just outside.
    "detail step", "contour step",
    // In octaves, and only between about 400 x 400 and 1000 x 1000 pixels.
    "photo size"};
static_assert(feature_names.size() == simd::network_inputs);

// Each is scaled to vary by about 1.
using Features = std::array<float, feature_names.size()>;

class FeatureMaker {
 public:
  // `pixels` are the RGB of a tile that covers `frame` of the photo.
  FeatureMaker(ByteView pixels, const Box<std::int32_t>& frame, Shape photo);

  // Votes are measured against the number of trees that could have cast them.
  void count_trees(std::size_t added) { trees_ += added; }

  Features of(const Candidate& candidate) const;

  // Each candidate's odds of being an object's box.
  std::vector<float> odds(const std::vector<Candidate>& candidates, const Network& network) const;

 private:
  CueTable table_;
  Box<std::int32_t> frame_;
  Shape photo_;
  float log_scale_;  // of the photo's pixels in one of the tile's
  float trees_ = 0;
};

}  // namespace regionkit::proposals
