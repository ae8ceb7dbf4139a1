// The context measure's filter: a Gaussian with the shape of the truth's covariance, scaled so that
// its two variances add up to alpha^2, and cut off at three deviations along each axis.
#pragma once

#include <vector>

#include "regionkit/foreground/kernels/fourier_tiles.hpp"
#include "regionkit/foreground/truth.hpp"

namespace regionkit::foreground {

// It filters in memory of its own, so one thread at a time may use it.
class ContextFilter {
 public:
  ContextFilter(const Truth& truth, double alpha);

  double alpha() const { return alpha_; }
  std::ptrdiff_t radius_y() const { return radius_y_; }
  std::ptrdiff_t radius_x() const { return radius_x_; }

  // Two square maps to fill. After `apply`, all but a radius along their edges is filtered.
  simd::FourierTile tile();
  void apply();

 private:
  double alpha_;
  std::ptrdiff_t radius_y_, radius_x_, side_, stride_;
  std::vector<float> memory_, turns_, spectrum_;
};

}  // namespace regionkit::foreground
