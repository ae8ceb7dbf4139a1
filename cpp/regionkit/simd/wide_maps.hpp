// Foreground maps of more than one byte a pixel: their sums, and their reduction to bytes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "regionkit/simd/byte_maps.hpp"

namespace regionkit::simd {

struct Range {
  double low, high;
};

// Turns a stored value v into (v / unit - black / unit) / (white / unit - black / unit). These
// very steps are the protocol: a shorter formula rounds some pixels into another level.
struct Scale {
  double black, white, unit;
};

// Sums of v - pivot and of its square. With one of the values as pivot, little cancels.
struct Deviations {
  double sum, squares;
};

// Bits of a pixel's flags.
constexpr std::uint8_t reaches_adaptive = 1, above_half = 2;

// For T in uint16_t, float and double.
template <class T>
struct SoftMapKernels {
  // Both ends are NaN if any pixel is.
  Range (*range)(const T* pixels, std::size_t size);

  Deviations (*deviations)(const T* pixels, const Span* spans, std::size_t span_count,
                           double pivot);

  // Writes each scaled pixel's level, trunc(255 * value), and its flags. Floats keep their own
  // precision, in which 8-bit levels divided by 255 come back unchanged.
  void (*quantise)(const T* pixels, std::size_t size, Scale scale, double adaptive_threshold,
                   std::uint8_t* levels, std::uint8_t* flags);
};

// For T in uint16_t, uint32_t, uint64_t, float and double.
template <class T>
struct BinaryMapKernels {
  // Keeps 0, 1 and 255, and writes 2 for any other value.
  void (*narrow)(const T* pixels, std::size_t size, std::uint8_t* bytes);
};

}  // namespace regionkit::simd
