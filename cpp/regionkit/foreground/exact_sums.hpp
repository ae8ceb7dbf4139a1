// Sums of scores in fixed point, which do not depend on the order of their terms.
#pragma once

#include <cstdint>
#include <span>

namespace regionkit::foreground {

// Stands for high * 2^-30 + low * 2^-60, and has room for 2^31 scores.
struct ExactSum {
  std::int64_t high, low;
};

// Adds each score, which must lie between -4 and 4, to its sum.
inline void add_exactly(std::span<const double> scores, ExactSum* sums) {
  for (const double score : scores) {
    const auto fixed = static_cast<std::int64_t>(score * 0x1p60);
    sums->high += fixed >> 30;
    sums->low += fixed & ((1 << 30) - 1);
    ++sums;
  }
}

}  // namespace regionkit::foreground
