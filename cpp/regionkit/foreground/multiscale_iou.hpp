// Multiscale IoU (Ahmadzadeh et al., ICIP 2021) lays grids of 1, 2, 4 ... 512 pixels over the Sobel
// edges of two binary maps. On each grid it takes the share of the truth's cells with an edge in
// which the prediction has one too, adding 1 to both counts. Grids start at the bottom right.
#pragma once

#include <array>
#include <vector>

#include "regionkit/foreground/soft_map.hpp"

namespace regionkit::foreground {

constexpr int grids = 10;
using GridShares = std::array<double, grids>;

class EdgeGrids {
 public:
  explicit EdgeGrids(const BitMap& truth);

  // The prediction has the truth's shape.
  GridShares shares(const BitMap& pred) const;

  // The same at each threshold from 0 to 256.
  std::vector<GridShares> shares(const SoftMap& pred) const;

 private:
  double share(int grid, std::int64_t found) const { return (found + 1) / divisors_[grid]; }

  std::vector<BitMap> cells_;
  std::array<double, grids> divisors_;
};

}  // namespace regionkit::foreground
