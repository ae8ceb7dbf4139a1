// How the background lies around a truth's foreground, which must not be empty.
#pragma once

#include <memory>
#include <vector>

#include "regionkit/foreground/kernels/distance_tiles.hpp"
#include "regionkit/foreground/truth.hpp"

namespace regionkit::foreground {

// Squared distances to the foreground. A tile is worked out when a prediction first needs it, and
// kept for the next, so one thread at a time may use this.
class Distances {
 public:
  explicit Distances(const Truth& truth);

  // The tile whose top left pixel is (y, x).
  const simd::DistanceTile& tile(std::ptrdiff_t y, std::ptrdiff_t x);

 private:
  std::ptrdiff_t first_band_, tiles_across_;
  std::unique_ptr<std::uint16_t[]> squared_gaps_;
  simd::Bands bands_;
  std::unique_ptr<simd::DistanceTile[]> tiles_;
  std::vector<bool> is_measured_;
};

// A background pixel, and the way to its nearest foreground pixel.
struct FringePixel {
  std::int32_t y, x;
  std::int8_t dy, dx;
};

// The background pixels within 3 rows and 3 columns of the foreground, row after row. Of equally
// near foreground pixels, the one in the smallest column and then the smallest row is chosen.
std::vector<FringePixel> find_fringe(const Truth& truth);

struct Surroundings {
  explicit Surroundings(const Truth& truth) : distances(truth), fringe(find_fringe(truth)) {}

  Distances distances;
  std::vector<FringePixel> fringe;
};

}  // namespace regionkit::foreground
