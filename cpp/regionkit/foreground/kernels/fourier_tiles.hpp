// Filters two square tiles at once by the Fourier transform, as the real and imaginary parts of
// one. Each lane does the same sums in the same order, so every vector width gives the same bits.
#pragma once

#include <cstddef>

#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

constexpr int fourier_strip = 16;  // columns that are transformed together

struct FourierTile {
  float *real, *imaginary;
  std::ptrdiff_t side, stride;   // the side is a power of two, and at least a strip
  const float *cosines, *sines;  // of -2 pi k / side
};

struct FourierKernels {
  // Leaves the spectrum in an order that only `filter` knows.
  void (*transform)(FourierTile tile);

  // Convolves, wrapping around, with the filter that has this real spectrum, and scales by side^2.
  void (*filter)(FourierTile tile, const float* spectrum);

  // Adds weights * values to sums; or with 1 - e^-value in place of each value from 0 to 1.
  void (*add_products)(const float* weights, const float* values, std::ptrdiff_t count,
                       double* sums);
  void (*add_saturated)(const float* weights, const float* values, std::ptrdiff_t count,
                        double* sums);
};

}  // namespace regionkit::simd
