// Weighted F (Margolin et al., CVPR 2014): F of errors that are weighted by where they lie.
// In the foreground an error counts as the lesser of itself and a Gaussian blur of the errors, in
// which each background pixel repeats its nearest foreground pixel. In the background it counts
// 2 - 0.5^(d / 5) times, at a distance d from the foreground. The foreground must not be empty.
#pragma once

#include "regionkit/foreground/surroundings.hpp"
#include "regionkit/foreground/tally.hpp"

namespace regionkit::foreground {

// For T in uint8_t, uint16_t, float and double; `tally` is that of pred and truth.
template <class T>
double weighted_f(const T* pred, const Truth& truth, Surroundings& surroundings, const Tally& tally,
                  double beta_squared);

}  // namespace regionkit::foreground
