// Counting in foreground maps of one byte a pixel.
#pragma once

#include <cstddef>
#include <cstdint>

#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

// Pixels [begin, end) of a map, numbered row after row.
struct Span {
  std::uint32_t begin, end;
};

struct ByteCounts {
  std::uint32_t of_value[256];
  std::uint64_t pixels = 0, sum = 0, squares = 0;
};

struct ByteMapKernels {
  // Sets bit x % 64 of words[y * stride + x / 64] where pixel (y, x) is above the threshold.
  void (*pack_above)(const std::uint8_t* pixels, std::size_t height, std::size_t width,
                     std::uint8_t threshold, std::uint64_t* words, std::size_t stride);

  // Likewise where a pixel differs from the next. The bit of a row's last pixel means nothing.
  void (*pack_changes)(const std::uint8_t* pixels, std::size_t height, std::size_t width,
                       std::uint64_t* words, std::size_t stride);

  // Counts the bits that are set in both lists of words.
  std::int64_t (*count_shared)(const std::uint64_t* a, const std::uint64_t* b, std::size_t words);

  // Counts the values under the spans, in a map of `size` pixels.
  ByteCounts (*histogram)(const std::uint8_t* pixels, std::size_t size, const Span* spans,
                          std::size_t span_count);
};

}  // namespace regionkit::simd
