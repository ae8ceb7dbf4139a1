#include "regionkit/foreground/kernels/distance_tiles.hpp"

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

using Squares = xsimd::batch<std::uint16_t>;
constexpr int band_reach = distance_reach / tile_height;

// Each square is stored twice in 32 bits, the narrowest value that a load alone can broadcast.
struct SquareTable {
  static constexpr int longest = distance_reach + tile_height;
  std::uint32_t pairs[2 * longest + 1] = {};

  constexpr SquareTable() {
    for (int d = -longest; d <= longest; ++d) {
      pairs[d + longest] = 0x10001u * (d * d < out_of_reach ? d * d : out_of_reach);
    }
  }
  Squares operator()(std::ptrdiff_t d) const {
    return xsimd::bitwise_cast<std::uint16_t>(xsimd::batch<std::uint32_t>(pairs[d + longest]));
  }
};
constexpr SquareTable square;

void find_least_gaps(Bands bands) {
  for (std::ptrdiff_t band = 0; band < bands.count; ++band) {
    std::uint16_t* rows = bands.squared_gaps + band * band_rows * bands.stride;
    for (std::ptrdiff_t x = 0; x < bands.stride; x += Squares::size) {
      Squares least(out_of_reach);
      for (int r = 0; r < tile_height; ++r) {
        least = xsimd::min(least, Squares::load_unaligned(rows + r * bands.stride + x));
      }
      least.store_unaligned(rows + tile_height * bands.stride + x);
    }
  }
}

// Visits bands from the nearest outwards, and skips those that can improve no column.
void measure_tile(Bands bands, std::ptrdiff_t band, std::ptrdiff_t x, DistanceTile& tile) {
  const std::ptrdiff_t last = bands.count - 1;
  const std::ptrdiff_t nearest = band < 0 ? -band : band > last ? band - last : 0;
  const std::ptrdiff_t farthest = band > last - band ? band : last - band;
  for (std::size_t column = 0; column < tile_width; column += Squares::size) {
    Squares best[tile_height], worst(out_of_reach);
    for (Squares& row : best) row = worst;
    for (std::ptrdiff_t away = nearest; away <= farthest && away <= band_reach; ++away) {
      const Squares min_rise = square(away ? (away - 1) * tile_height + 1 : 0);
      if (xsimd::all(worst <= min_rise)) break;
      for (std::ptrdiff_t offset = -away; offset <= away; offset += away ? 2 * away : 1) {
        if (band + offset < 0 || band + offset > last) continue;
        const auto* rows = bands.squared_gaps + (band + offset) * band_rows * bands.stride;
        const auto gaps = [&](int r) {
          return Squares::load_unaligned(rows + r * bands.stride + x + column);
        };
        if (xsimd::all(worst <= xsimd::sadd(gaps(tile_height), min_rise))) continue;
        for (int r = 0; r < tile_height; ++r) {
          const Squares gap = gaps(r);
          for (int y = 0; y < tile_height; ++y) {
            best[y] = xsimd::min(best[y], xsimd::sadd(gap, square(offset * tile_height + r - y)));
          }
        }
        worst = best[0];
        for (const Squares& row : best) worst = xsimd::max(worst, row);
      }
    }
    for (int y = 0; y < tile_height; ++y) best[y].store_aligned(tile.squares[y] + column);
  }
}

}  // namespace

REGIONKIT_PROVIDE(DistanceKernels, {find_least_gaps, measure_tile})

}  // namespace regionkit::simd
