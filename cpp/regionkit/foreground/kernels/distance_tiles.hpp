// Exact squared Euclidean distances to a mask, a tile at a time, saturating at 256^2 - 1:
//   d^2(y, x) = min over rows r of gap^2(r, x) + (y - r)^2,
// where gap is the distance to the mask along one row (Saito and Toriwaki, 1994).
#pragma once

#include <cstddef>
#include <cstdint>

#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

constexpr int tile_height = 8, tile_width = 32;
constexpr int distance_reach = 256;
constexpr std::uint16_t out_of_reach = 65535;

struct alignas(64) DistanceTile {
  std::uint16_t squares[tile_height][tile_width];
};

// A band is the rows of one line of tiles. It holds their squared gaps, and then one more row
// with the least of each column.
constexpr int band_rows = tile_height + 1;

struct Bands {
  std::uint16_t* squared_gaps;
  std::ptrdiff_t stride;  // of a row; a multiple of tile_width
  std::ptrdiff_t count;
};

struct DistanceKernels {
  // Fills in the last row of every band.
  void (*find_least_gaps)(Bands bands);

  // The tile that starts at column x of a band, which may lie above or below those given.
  void (*measure_tile)(Bands bands, std::ptrdiff_t band, std::ptrdiff_t x, DistanceTile& tile);
};

}  // namespace regionkit::simd
