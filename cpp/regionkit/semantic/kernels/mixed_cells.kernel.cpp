#include "regionkit/semantic/kernels/mixed_cells.hpp"

#include <limits>

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

using Floats = xsimd::batch<float>;
using Integers = xsimd::batch<std::int32_t>;
constexpr std::size_t lanes = Floats::size;
constexpr float lowest = -std::numeric_limits<float>::infinity();

// Pixels are interpolated a square tile at a time, row by row in the lanes of a few vectors.
constexpr std::size_t side = 4, tile_vectors = side * side / lanes;

struct ColumnOfLane {
  static constexpr std::uint32_t get(std::size_t lane, std::size_t) { return lane % side; }
};
struct RowOfLane {
  static constexpr std::uint32_t get(std::size_t lane, std::size_t) { return lane / side; }
};

template <class OfLane>
Floats spread(const float* weights) {
  const auto places = xsimd::make_batch_constant<std::uint32_t, OfLane>();
  return xsimd::swizzle(Floats::load_unaligned(weights), places);
}

const float* corner_scores(const Band& band, int corner) {
  return band.scores[corner / 2] + corner % 2;
}

// The classes that may win somewhere in a vector of cells, each with a bit for each such cell.
struct Contenders {
  std::uint16_t *classes, *cells;
  std::size_t count;
};

// The mean of some classes' scores is nowhere above the best score. So a class that is below the
// mean of the corners' winners at all four corners wins nowhere between them.
Contenders find_contenders(const Band& band, const std::uint32_t* cells, std::size_t count,
                           std::uint16_t* scratch) {
  const std::size_t first = cells[0], pitch = band.pitch, classes = band.classes;
  alignas(64) float means[4][lanes] = {};
  std::uint64_t wanted = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t x = cells[i];
    wanted |= 1u << (x - first);
    for (int corner = 0; corner < 4; ++corner) {
      const float* at = corner_scores(band, corner) + x;
      const auto half_mean = [&](const std::uint16_t* best) {
        return at[best[x] * pitch] / 4 + at[best[x + 1] * pitch] / 4;
      };
      means[corner][x - first] = half_mean(band.best[0]) + half_mean(band.best[1]);
    }
  }
  const Floats mean[] = {Floats::load_aligned(means[0]), Floats::load_aligned(means[1]),
                         Floats::load_aligned(means[2]), Floats::load_aligned(means[3])};
  const float *upper = band.scores[0] + first, *lower = band.scores[1] + first;
  Contenders found{scratch, scratch + classes, 0};
  for (std::size_t c = 0; c < classes; ++c, upper += pitch, lower += pitch) {
    const auto is_below =
        (Floats::load_unaligned(upper) < mean[0]) & (Floats::load_unaligned(upper + 1) < mean[1]) &
        (Floats::load_unaligned(lower) < mean[2]) & (Floats::load_unaligned(lower + 1) < mean[3]);
    const auto contested = static_cast<std::uint16_t>(~is_below.mask() & wanted);
    found.classes[found.count] = static_cast<std::uint16_t>(c);
    found.cells[found.count] = contested;
    found.count += contested != 0;
  }
  return found;
}

// Interpolates across and then down, as torch does, for the tile of a cell that starts at x, y.
void best_in_tile(const Band& band, std::size_t cell, const std::uint16_t* classes,
                  std::size_t count, std::size_t x, std::size_t y, std::int32_t* tile) {
  const Floats right = spread<ColumnOfLane>(band.right_weights + x), left = 1 - right;
  Floats down[tile_vectors], up[tile_vectors], top[tile_vectors], best[tile_vectors];
  for (std::size_t v = 0; v < tile_vectors; ++v) {
    down[v] = spread<RowOfLane>(band.lower_weights + y + v * lanes / side);
    up[v] = 1 - down[v], top[v] = lowest;
    best[v] = xsimd::bitwise_cast<float>(Integers(classes[0]));
  }
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t at = classes[i] * band.pitch + cell;
    const Floats upper = left * band.scores[0][at] + right * band.scores[0][at + 1];
    const Floats lower = left * band.scores[1][at] + right * band.scores[1][at + 1];
    const Floats label = xsimd::bitwise_cast<float>(Integers(classes[i]));
#pragma GCC unroll 4
    for (std::size_t v = 0; v < tile_vectors; ++v) {
      const Floats scores = up[v] * upper + down[v] * lower;
      const auto wins = scores > top[v];
      best[v] = xsimd::select(wins, label, best[v]);
      top[v] = xsimd::select(wins, scores, top[v]);
    }
  }
  for (std::size_t v = 0; v < tile_vectors; ++v) {
    xsimd::bitwise_cast<std::int32_t>(best[v]).store_aligned(tile + v * lanes);
  }
}

template <class Label>
void label_cell(const Band& band, std::size_t cell, const std::uint16_t* classes, std::size_t count,
                Label* __restrict labels) {
  const std::size_t end = band.starts[cell + 1];
  for (std::size_t y = 0; y < band.height; y += side) {
    for (std::size_t x = band.starts[cell]; x < end; x += side) {
      alignas(64) std::int32_t tile[side * side];
      best_in_tile(band, cell, classes, count, x, y, tile);
      for (std::size_t row = 0; row < side && y + row < band.height; ++row) {
        Label* out = labels + (y + row) * band.width + x;
        for (std::size_t column = 0; column < side && x + column < end; ++column) {
          out[column] = static_cast<Label>(tile[row * side + column]);
        }
      }
    }
  }
}

template <class Label>
void label_cells(const Band& band, const std::uint32_t* cells, std::size_t count,
                 std::uint16_t* scratch, Label* labels) {
  std::uint16_t* own = scratch + 2 * band.classes;
  for (std::size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && cells[end] < cells[first] + lanes) ++end;
    const Contenders all = find_contenders(band, cells + first, end - first, scratch);
    for (std::size_t i = first; i < end; ++i) {
      std::size_t owned = 0;
      for (std::size_t k = 0; k < all.count; ++k) {
        own[owned] = all.classes[k];
        owned += all.cells[k] >> (cells[i] - cells[first]) & 1;
      }
      label_cell(band, cells[i], own, owned, labels);
    }
  }
}

}  // namespace

REGIONKIT_PROVIDE(MixedCellKernels, {label_cells<std::uint8_t>, label_cells<std::uint16_t>})

}  // namespace regionkit::simd
