// The row arithmetic behind a Gaussian blur and the colour distances between blurred pixels.
// Each output is computed alone and in a fixed order, so every target rounds alike.
#pragma once

#include <cstddef>
#include <cstdint>

#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

struct BlurKernels {
  // Spreads `width` RGB pixels over three planes that start `stride` apart.
  void (*split_rgb)(const std::uint8_t* pixels, std::ptrdiff_t width, double* planes,
                    std::ptrdiff_t stride);

  // out[x] = taps[0] rows[0][x] + the sum over d = 1..radius of taps[d] (rows[-d][x] + rows[d][x]).
  void (*convolve)(const double* const* rows, const double* taps, int radius, double* out,
                   std::ptrdiff_t size);

  // The Euclidean distances between `size` pixels of a and of b, whose planes start `stride` apart.
  void (*distances)(const double* a, const double* b, std::ptrdiff_t channels,
                    std::ptrdiff_t stride, float* out, std::ptrdiff_t size);
};

}  // namespace regionkit::simd
