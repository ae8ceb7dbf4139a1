#include "regionkit/foreground/boundary_accuracy.hpp"

#include <bit>
#include <cmath>
#include <limits>

namespace regionkit::foreground {
namespace {

constexpr int radii = 5;

// Dilates by OpenCV's elliptical element. Its rows widen towards the middle, and so does `map`.
BitMap dilated(BitMap map, std::ptrdiff_t radius) {
  BitMap result(map.height(), map.width());
  std::ptrdiff_t widened = 0;
  for (std::ptrdiff_t dy = std::min(radius, map.height() - 1); dy >= 0; --dy) {
    const std::ptrdiff_t half_width = std::lround(std::sqrt(radius * radius - dy * dy));
    for (; widened < std::min(half_width, map.width()); ++widened) {
      map = shaped_like(map, [&](auto y, auto i) {
        const std::uint64_t* word = map.row(y) + i;
        return *word | west_of(word) | east_of(word);
      });
    }
    for (std::ptrdiff_t y = dy, words = map.words(); y < map.height(); ++y) {
      const std::uint64_t *upper = map.row(y - dy), *lower = map.row(y);
      std::uint64_t *upper_result = result.row(y - dy), *lower_result = result.row(y);
      for (std::ptrdiff_t i = 0; i < words; ++i) upper_result[i] |= lower[i];
      for (std::ptrdiff_t i = 0; i < words; ++i) lower_result[i] |= upper[i];
    }
  }
  return result;
}

}  // namespace

BoundaryBands::BoundaryBands(const BitMap& truth) {
  const BitMap background = ~truth;
  const double step = ((truth.width() + truth.height()) / 300.0 - 1) / radii;
  for (int n = 0; n < radii; ++n) {
    const auto radius = 1 + static_cast<std::ptrdiff_t>(step * n);
    bands_.push_back(dilated(truth, radius) & dilated(background, radius));
  }
}

double BoundaryBands::mean_accuracy(const BitMap& pred, const BitMap& truth) const {
  double total = 0;
  for (const BitMap& band : bands_) {
    std::int64_t near = 0, right = 0;
    for (std::ptrdiff_t y = 0; y < band.height(); ++y) {
      for (std::ptrdiff_t i = 0; i < band.words(); ++i) {
        if (const std::uint64_t word = band.row(y)[i]) {
          near += std::popcount(word);
          right += std::popcount(word & ~(pred.row(y)[i] ^ truth.row(y)[i]));
        }
      }
    }
    if (near == 0) return std::numeric_limits<double>::quiet_NaN();
    total += static_cast<double>(right) / near;
  }
  return total / radii;
}

}  // namespace regionkit::foreground
