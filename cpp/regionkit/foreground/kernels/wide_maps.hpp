// Foreground maps of more than one byte a pixel: their range, sums and levels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "regionkit/foreground/kernels/byte_maps.hpp"

namespace regionkit::simd {

struct Range {
  double low, high;
};

// Turns a stored value v into (v / s - black / s) / (white / s - black / s), where s is the full
// scale. Published code rounds in this order: a shorter formula moves some pixels to another level.
struct Scale {
  double black, white, full_scale;
};

// The type in which pixels of type T are scaled. Floats keep their own precision, in which 8-bit
// levels that were divided by 255 come back unchanged.
template <class T>
using Real = std::conditional_t<std::is_same_v<T, float>, float, double>;

// Sums of v - pivot and of its square. With one of the values as pivot, little cancels.
struct Deviations {
  double sum, squares;
};

// Bits of a pixel's flags.
constexpr std::uint8_t reaches_adaptive = 1, above_half = 2, stretched_above_half = 4;

// For T in uint16_t, float and double.
template <class T>
struct WideMapKernels {
  // Both ends are NaN if any pixel is.
  Range (*range)(const T* pixels, std::size_t size);

  Deviations (*deviations)(const T* pixels, const Span* spans, std::size_t span_count,
                           double pivot);

  // Writes each scaled pixel's level, trunc(255 * value), and its flags.
  void (*quantise)(const T* pixels, std::size_t size, Scale scale, double adaptive_threshold,
                   std::uint8_t* levels, std::uint8_t* flags);
};

}  // namespace regionkit::simd
