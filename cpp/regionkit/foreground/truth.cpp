#include "regionkit/foreground/truth.hpp"

#include <algorithm>
#include <cmath>

namespace regionkit::foreground {

int brightest_grey(ImageView<const std::uint8_t> map) {
  constexpr std::ptrdiff_t block = 4096;
  std::uint8_t highest = 1;  // of the levels plus one, among which white wraps to 0
  for (std::ptrdiff_t first = 0; first < map.pixels() && highest <= 128; first += block) {
    const std::ptrdiff_t last = std::min(first + block, map.pixels());
#pragma GCC unroll 4
    for (std::ptrdiff_t i = first; i < last; ++i) {
      highest = std::max<std::uint8_t>(highest, map.data[i] + 1);
    }
  }
  return highest - 1;
}

Truth::Truth(BitMap bits)
    : bits_(std::move(bits)), runs_(bits_), bounds_{bits_.width(), bits_.height(), 0, 0} {
  std::int64_t sum_y = 0, sum_x = 0;
  for (std::ptrdiff_t y = 0; y < bits_.height(); ++y) {
    for (const auto [begin, end] : runs(y)) {
      const std::int64_t length = end - begin;
      area_ += length;
      sum_y += length * y;
      sum_x += length * begin + length * (length - 1) / 2;
      bounds_ = enclosing(bounds_, {begin, y, end, y + 1});
    }
  }
  // nearbyint rounds halves to even, as the protocol does.
  const auto after_mean = [&](double sum) { return area_ ? std::nearbyint(sum / area_) + 1 : 0; };
  split_at(after_mean(sum_y), after_mean(sum_x));
}

void Truth::split_at(std::uint32_t split_y, std::uint32_t split_x) {
  for (auto& [background, foreground] : spans_) {
    background.reserve(bits_.height());
    foreground.reserve(bits_.height());
  }
  const std::uint32_t width = bits_.width();
  for (std::uint32_t y = 0; y < bits_.height(); ++y) {
    auto* half = &spans_[y < split_y ? 0 : 2];
    const auto add = [&](auto side, std::uint32_t begin, std::uint32_t end) {
      const std::uint32_t middle = std::clamp(split_x, begin, end), row = y * width;
      if (begin < middle) (half[0].*side).push_back({row + begin, row + middle});
      if (middle < end) (half[1].*side).push_back({row + middle, row + end});
    };
    using Quadrant = PerClass<std::vector<Span>>;
    std::uint32_t x = 0;
    for (const auto [begin, end] : runs(y)) {
      add(&Quadrant::background, x, begin);
      add(&Quadrant::foreground, begin, end);
      x = end;
    }
    add(&Quadrant::background, x, width);
  }
}

}  // namespace regionkit::foreground
