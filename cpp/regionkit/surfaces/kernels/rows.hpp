// Splits a row of labels into words of 64 voxels, with a bit mask for each value in a word.
#pragma once

#include <cstddef>
#include <cstdint>

#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

struct LabelBits {
  std::uint64_t value;  // as stored, without extending its sign
  std::uint64_t bits;
  std::size_t word;
};

struct LabelRow {
  const void* items;
  std::size_t width;
  std::size_t readable;  // how many items may be loaded, which spares a short word its copy
  bool skips_zero;
};

struct RowKernels {
  // For items of 1, 2, 4 and 8 bytes. Each writes at most `width` entries, and returns how many.
  std::size_t (*split[4])(const LabelRow& row, LabelBits* out);
};

}  // namespace regionkit::simd
