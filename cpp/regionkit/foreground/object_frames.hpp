// Size-invariant scores (Li et al., ICML 2024) score the frame around each of a truth's objects on
// its own, so that a small object counts as much as a large one. An object is 4-connected, and has
// 50 pixels or else is among the largest. An empty truth has one frame: the whole map.
#pragma once

#include <vector>

#include "regionkit/base/pacer.hpp"
#include "regionkit/foreground/soft_map.hpp"

namespace regionkit::foreground {

using Frame = Box<std::int32_t>;

std::vector<Frame> object_frames(const Truth& truth);

// The histogram of both maps when all outside a frame is blacked out.
Histogram frame_histogram(const SoftMap& pred, const Truth& truth, Frame frame);

// The mean of the frames' MAEs and of that outside them, which is weighted by its area over theirs.
double size_invariant_mae(const SoftMap& pred, const Truth& truth, std::span<const Frame> frames,
                          Pacer& pacer);

}  // namespace regionkit::foreground
