// The counts of two binary maps, each of any type, at the speed of reading them.
#pragma once

#include <cstdint>
#include <variant>

#include "regionkit/foreground/count_scores.hpp"

namespace regionkit::foreground {

using AnyPixels = std::variant<const std::uint8_t*, const std::uint16_t*, const std::uint32_t*,
                               const std::uint64_t*, const float*, const double*>;

// A pixel is foreground if it is not zero. A map's level is the value that all of its foreground
// has: 0 if it has none, and NaN if there are several.
struct BinaryPair {
  Counts counts;
  double pred_level, truth_level;
};

BinaryPair count_binary_pair(AnyPixels pred, AnyPixels truth, std::size_t size);

}  // namespace regionkit::foreground
