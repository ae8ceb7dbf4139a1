// The confusion matrix of two binary maps, each of any type, in one pass over their pixels.
#pragma once

#include <cstdint>
#include <variant>

#include "regionkit/base/buffer.hpp"
#include "regionkit/foreground/confusion_scores.hpp"
#include "regionkit/foreground/kernels/binary_maps.hpp"

namespace regionkit::foreground {

using AnyPixels = std::variant<const std::uint8_t*, const float*, const std::uint64_t*,
                               const double*, const std::uint32_t*, const std::uint16_t*>;

// A pixel is foreground if it is not zero. A map's level is the value that all of its foreground
// has: 0 if it has none, and NaN if there are several.
struct BinaryPair {
  Counts counts;
  double pred_level, truth_level;
};

inline BinaryPair count_binary_pair(AnyPixels pred, AnyPixels truth, std::size_t size) {
  const auto pack = [size]<class T>(const T* pixels, std::uint64_t* words) {
    return simd::kernels<simd::BinaryMapKernels<T>>().pack_nonzero(pixels, size, words);
  };
  const std::size_t words = (size + 63) / 64;
  const Buffer<std::uint64_t> bits(2 * words);
  const double pred_level = std::visit([&](auto* map) { return pack(map, &bits[0]); }, pred);
  const double truth_level = std::visit([&](auto* map) { return pack(map, &bits[words]); }, truth);
  const auto set =
      simd::kernels<simd::OverlapKernels>().count_overlap(&bits[0], &bits[words], words);
  const double tp = set.both, fp = set.pred - set.both, fn = set.truth - set.both;
  return {{tp, fp, size - tp - fp - fn, fn}, pred_level, truth_level};
}

}  // namespace regionkit::foreground
