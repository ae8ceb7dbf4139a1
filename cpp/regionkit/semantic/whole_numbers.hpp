// Labels that are stored as floats, as medical and geographic tools have them.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>

namespace regionkit::semantic {

// Writes the values as integers. Returns false if any is a fraction, NaN, or past 16 bits.
template <class Float>
bool as_whole_numbers(std::span<const Float> values, std::int16_t* whole) {
  int is_changed = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Float value = values[i];
    const auto integer = static_cast<std::int32_t>(std::abs(value) <= INT16_MAX ? value : 0);
    whole[i] = static_cast<std::int16_t>(integer);
    is_changed |= static_cast<Float>(integer) != value;
  }
  return !is_changed;
}

}  // namespace regionkit::semantic
