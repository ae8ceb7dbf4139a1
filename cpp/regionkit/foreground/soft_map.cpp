#include "regionkit/foreground/soft_map.hpp"

#include <algorithm>

namespace regionkit::foreground {
namespace {

using Bytes = Buffer<std::uint8_t>;

struct Quantised {
  Bytes levels, flags;
};

template <class T>
Quantised quantised(const T* pixels, const SoftMap& map) {
  Quantised result{Bytes(map.size()), Bytes(map.size())};
  simd::kernels<simd::WideMapKernels<T>>().quantise(pixels, map.size(), map.histogram.scale,
                                                    map.histogram.adaptive_from,
                                                    result.levels.begin(), result.flags.begin());
  return result;
}

Bytes levels_of(const std::uint8_t* pixels, const SoftMap& map) {
  std::uint8_t level_of[levels] = {};
  for (int value = map.histogram.range.low; value <= map.histogram.range.high; ++value) {
    level_of[value] = static_cast<int>(scaled(value, map.histogram.scale) * 255);
  }
  Bytes result(map.size());
  std::transform(pixels, pixels + map.size(), result.begin(), [&](auto v) { return level_of[v]; });
  return result;
}

Bytes levels_of(const auto* pixels, const SoftMap& map) { return quantised(pixels, map).levels; }

BitMap select(const std::uint8_t* pixels, const SoftMap& map, Threshold threshold) {
  int lowest = 1;
  while (lowest < levels && !map.histogram.selects(threshold, lowest)) ++lowest;
  return BitMap({pixels, map.height, map.width}, lowest - 1);
}

BitMap select(const auto* pixels, const SoftMap& map, Threshold threshold) {
  const std::uint8_t flag = threshold == adaptive ? simd::reaches_adaptive
                            : threshold == half   ? simd::above_half
                                                  : simd::stretched_above_half;
  const Bytes flags = quantised(pixels, map).flags;
  for (std::uint8_t& pixel : flags) pixel &= flag;
  return BitMap({flags.begin(), map.height, map.width}, 0);
}

}  // namespace

Bytes SoftMap::level_map() const {
  return std::visit([&](auto* typed) { return levels_of(typed, *this); }, pixels);
}

BitMap SoftMap::selected(Threshold threshold) const {
  return std::visit([&](auto* typed) { return select(typed, *this, threshold); }, pixels);
}

}  // namespace regionkit::foreground
