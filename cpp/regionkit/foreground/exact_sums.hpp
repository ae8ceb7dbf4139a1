// Sums without rounding error, each held as two doubles (Knuth's TwoSum, TAOCP 4.2.2).
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <span>

namespace regionkit::foreground {

// Adds a term to a sum, and returns the rounding error.
inline double two_sum(double& sum, double term) {
  const double before = sum, added = (sum += term) - before;
  return (before - (sum - added)) + (term - added);
}

// Adds each term to its high + low, and writes to `rest` what those cannot hold: bits far below
// the sum, or all of a term that is NaN or might overflow it. Returns whether there is any.
inline bool add_exactly(std::span<const double> terms, double* __restrict high,
                        double* __restrict low, double* __restrict rest) {
  std::uint64_t any = 0;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const double term = terms[i], safe = std::abs(term) < 0x1p900 ? term : 0;
    rest[i] = two_sum(low[i], two_sum(high[i], safe)) + (term - safe);
    any |= std::bit_cast<std::uint64_t>(rest[i]);
  }
  return any != 0;
}

}  // namespace regionkit::foreground
