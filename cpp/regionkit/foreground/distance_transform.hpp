// The Euclidean distance transform of a truth's foreground, which must not be empty.
#pragma once

#include <memory>
#include <vector>

#include "regionkit/foreground/kernels/distance_tiles.hpp"
#include "regionkit/foreground/truth.hpp"

namespace regionkit::foreground {

// A background pixel, and the offset to its nearest foreground pixel.
struct BorderPixel {
  std::int32_t y, x;
  std::int8_t dy, dx;
};

// Squared distances come in tiles. Each is computed when a prediction first needs it, and kept for
// the next, so one thread at a time may use this.
class DistanceTransform {
 public:
  explicit DistanceTransform(const Truth& truth);

  // The tile whose top left pixel is (y, x).
  const simd::DistanceTile& tile(std::ptrdiff_t y, std::ptrdiff_t x);

  // The background pixels within 3 rows and 3 columns of the foreground, row after row. Of equally
  // near foreground pixels, the one in the smallest column and then the smallest row is chosen.
  std::span<const BorderPixel> border() const { return border_; }

 private:
  std::vector<BorderPixel> border_;
  std::ptrdiff_t first_band_, tiles_across_;
  std::unique_ptr<std::uint16_t[]> squared_gaps_;
  simd::Bands bands_;
  std::unique_ptr<simd::DistanceTile[]> tiles_;
  std::vector<bool> is_measured_;
};

}  // namespace regionkit::foreground
