// Base-2 logarithms and powers to within 1%, from a float's bits and one parabola. Unlike the C
// library's, they give the same digits on every CPU.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace regionkit::proposals {

// x is positive.
inline float approx_log2(float x) {
  const auto bits = std::bit_cast<std::int32_t>(x);
  const float fraction = (bits & 0x7fffff) * 0x1p-23f;
  return (bits >> 23) - 127 + fraction * (1.34375f - 0.34375f * fraction);
}

// x is taken to be within -100..100.
inline float approx_exp2(float x) {
  const float biased = std::clamp(x, -100.0f, 100.0f) + 127;
  const auto exponent = static_cast<std::int32_t>(biased);
  const float fraction = biased - exponent;
  return std::bit_cast<float>(exponent << 23) * (1 + fraction * (0.65625f + 0.34375f * fraction));
}

}  // namespace regionkit::proposals
