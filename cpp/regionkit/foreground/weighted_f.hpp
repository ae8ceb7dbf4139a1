// Weighted F (Margolin et al., CVPR 2014): F of errors that are weighted by where they lie.
// In the foreground an error counts as the lesser of itself and a Gaussian blur of the errors, in
// which each background pixel repeats its nearest foreground pixel. In the background it counts
// 2 - 0.5^(d / 5) times, at a distance d from the foreground. The foreground must not be empty.
#pragma once

#include "regionkit/foreground/distance_transform.hpp"
#include "regionkit/foreground/histogram.hpp"

namespace regionkit::foreground {

// `histogram` is that of pred and truth.
double weighted_f(SoftPixels pred, const Truth& truth, DistanceTransform& distances,
                  const Histogram& histogram, double beta_squared);

}  // namespace regionkit::foreground
