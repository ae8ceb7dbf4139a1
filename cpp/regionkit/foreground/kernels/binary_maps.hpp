// Counting where two binary maps overlap, by way of one bit a pixel.
#pragma once

#include <cstddef>
#include <cstdint>

#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

// For T in uint8_t, uint16_t, uint32_t, uint64_t, float and double.
template <class T>
struct BinaryMapKernels {
  // Sets bit i % 64 of words[i / 64] where pixel i is not zero, and clears the rest. Returns the
  // value that all such pixels have: 0 if there are none, and NaN if they differ.
  double (*pack_nonzero)(const T* pixels, std::size_t size, std::uint64_t* words);
};

// The bits that are set in each of two maps, and in both.
struct Overlap {
  std::uint64_t pred, truth, both;
};

struct OverlapKernels {
  Overlap (*count_overlap)(const std::uint64_t* pred, const std::uint64_t* truth,
                           std::size_t words);
};

}  // namespace regionkit::simd
