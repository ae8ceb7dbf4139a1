// The areas of two one-hot masks and of their overlap, in one pass. A pixel may have any number of
// classes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

// Two contiguous arrays (blocks, pixels, classes) of integers with 1, 2, 4 or 8 bytes. Where each
// class has a plane of its own, a block is a plane and `classes` is 1.
struct OneHotPair {
  const void* pred;
  const void* truth;
  std::size_t item_bytes, blocks, pixels, classes;
};

struct OneHotKernels {
  // Adds to `areas` (3, blocks, classes): the overlap, the prediction and the truth. Returns false
  // if any item is neither 0 nor 1.
  bool (*add_areas)(OneHotPair pair, std::int64_t* areas);
};

}  // namespace regionkit::simd
