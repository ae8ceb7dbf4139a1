// The per-pixel work of weighted F. Sums are kept per column, so that they come out the same at
// every vector width.
#pragma once

#include <cstddef>
#include <cstdint>

#include "regionkit/foreground/kernels/distance_tiles.hpp"

namespace regionkit::simd {

constexpr int blur_radius = 3, blur_size = 2 * blur_radius + 1;
// Rows are blurred in groups of this many columns.
constexpr int blur_group = 8;

struct BlurRow {
  const double* errors[blur_size];  // of the rows around this one, with a group to spare each side
  const double* taps;               // the Gaussian, from its centre outwards
  const std::uint64_t* truth;       // a bit for each column
  double* scratch;                  // shaped like a row of errors
  std::ptrdiff_t begin, end;        // columns; multiples of blur_group
};

// For T in uint8_t, uint16_t, float and double.
template <class T>
struct WeightedErrorKernels {
  // Whether a tile of pixels, in rows `stride` apart, holds nothing but this value.
  bool (*is_flat)(const T* pixels, std::ptrdiff_t stride, T value);

  // Adds (pixel - black) * weights[squared distance] to the sum of each of a tile's columns.
  void (*add_weighted)(const T* pixels, std::ptrdiff_t stride, T black, const DistanceTile& tile,
                       const double* weights, double* sums);

  // Writes white - pixel.
  void (*find_errors)(const T* pixels, std::ptrdiff_t count, double white, double* errors);

  // Adds the lesser of the error and the blurred error to the sum of each column in the truth.
  void (*add_blurred)(const BlurRow& row, double* sums);
};

}  // namespace regionkit::simd
