#include "regionkit/foreground/grey_band.hpp"

#include <algorithm>
#include <cmath>

#include "regionkit/base/buffer.hpp"

namespace regionkit::foreground {
namespace {

using Bytes = Buffer<std::uint8_t>;

// Makes each value the least of `count` values from it on, `step` apart, by doubling that count.
// The last few, which have too few after them, become 0.
void erode(Bytes& values, Bytes& spare, std::ptrdiff_t step, std::ptrdiff_t count) {
  const std::ptrdiff_t size = values.size();
  for (std::ptrdiff_t done = 1; done < count; done *= 2) {
    const std::ptrdiff_t ahead = std::min(std::min(done, count - done) * step, size);
    const auto lesser = [](std::uint8_t a, std::uint8_t b) { return std::min(a, b); };
    const auto rest =
        std::transform(values.begin() + ahead, values.end(), values.begin(), spare.begin(), lesser);
    std::fill(rest, spare.end(), 0);
    std::swap(values, spare);
  }
}

}  // namespace

void keep_band(ImageView<std::uint8_t> map) {
  const std::ptrdiff_t height = map.height, width = map.width;
  const double diagonal = std::sqrt(height * height + width * width);
  const auto radius = std::max<std::ptrdiff_t>(std::nearbyint(0.02 * diagonal), 1);
  Bytes least(map.pixels()), spare(map.pixels());
  std::copy_n(map.data, map.pixels(), least.begin());
  erode(least, spare, 1, 2 * radius + 1);
  erode(least, spare, width, 2 * radius + 1);
  for (std::ptrdiff_t y = radius; y < height - radius; ++y) {
    std::uint8_t* row = map.row(y);
    const std::uint8_t* from_corner = &least[(y - radius) * width];
    for (std::ptrdiff_t x = radius; x < width - radius; ++x) row[x] -= from_corner[x - radius];
  }
}

}  // namespace regionkit::foreground
