#include "regionkit/foreground/distance_transform.hpp"

#include <bit>

#include "regionkit/foreground/kernels/weighted_errors.hpp"

namespace regionkit::foreground {
namespace {

using simd::distance_reach, simd::out_of_reach, simd::tile_height, simd::tile_width;

constexpr std::ptrdiff_t max_gap = distance_reach - 1;

// 255^2, ..., 1, 0, 1, ..., 255^2: the squared gaps on both sides of one foreground pixel.
constexpr auto parabola = [] {
  std::array<std::uint16_t, 2 * max_gap + 1> squares{};
  for (auto d = -max_gap; d <= max_gap; ++d) squares[d + max_gap] = d * d;
  return squares;
}();

// Writes a row's squared gaps over `out_of_reach`. Runs meet halfway between each other.
void write_gaps(std::span<const Span> runs, std::ptrdiff_t width, std::uint16_t* row) {
  const std::uint16_t* vertex = &parabola[max_gap];
  std::ptrdiff_t from = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const std::ptrdiff_t begin = runs[i].begin, end = runs[i].end;
    const std::ptrdiff_t to = i + 1 < runs.size() ? (end + runs[i + 1].begin) / 2 : width;
    const auto before = std::min(begin - from, max_gap), after = std::min(to - end, max_gap);
    std::copy_n(vertex - before, before, row + begin - before);
    std::fill(row + begin, row + end, 0);
    std::copy_n(vertex + 1, after, row + end);
    from = to;
  }
}

// The foreground pixel nearest to a border pixel is at most sqrt(3^2 + 3^2) away.
constexpr int reach = 4, window = 2 * reach + 1;

// Ranks an offset by its squared length, then its column, then its row. Ranks add up by axis.
constexpr int column_rank(int dx) { return dx * dx << 8 | (dx + reach) << 4; }
constexpr int row_rank(int dy) { return dy * dy << 8 | (dy + reach); }

// The best rank among the foreground pixels of each row of a window.
constexpr auto best_in_row = [] {
  std::array<std::uint16_t, 1 << window> ranks{};
  for (int bits = 0; bits < 1 << window; ++bits) {
    int best = column_rank(2 * reach);
    for (int dx = -reach; dx <= reach; ++dx) {
      if (bits >> (dx + reach) & 1) best = std::min(best, column_rank(dx));
    }
    ranks[bits] = best;
  }
  return ranks;
}();

std::vector<BorderPixel> find_border(const Truth& truth) {
  constexpr int radius = simd::blur_radius, chunk = 64 - 2 * reach;
  const BitMap& bits = truth.bits();
  const auto [left, top, right, bottom] = truth.bounds();
  std::vector<BorderPixel> border;
  border.reserve(32 * (bottom - top));
  for (auto y = std::max<std::ptrdiff_t>(top - radius, 0);
       y < std::min(bottom + radius, bits.height()); ++y) {
    for (auto x = std::max<std::ptrdiff_t>(left - radius, 0);
         x < std::min(right + radius, bits.width()); x += chunk) {
      // Bit i + reach of these is column x + i, so they hold the windows of a whole chunk.
      std::uint64_t rows[window], in_column = 0, near = 0;
      for (int dy = -reach; dy <= reach; ++dy) rows[dy + reach] = bits.from(y + dy, x - reach);
      for (int dy = -radius; dy <= radius; ++dy) in_column |= rows[dy + reach];
      for (int dx = -radius; dx <= radius; ++dx) near |= in_column >> (dx + reach);
      near &= ~(rows[reach] >> reach) & bits.inside(x) & ((std::uint64_t{1} << chunk) - 1);

      for (; near; near &= near - 1) {
        const int i = std::countr_zero(near);
        int best = row_rank(2 * reach);
        for (int dy = -reach; dy <= reach; ++dy) {
          best =
              std::min(best, best_in_row[(rows[dy + reach] >> i) % (1 << window)] + row_rank(dy));
        }
        BorderPixel& pixel = border.emplace_back();
        pixel.y = y;
        pixel.x = x + i;
        pixel.dy = (best & 15) - reach;
        pixel.dx = (best >> 4 & 15) - reach;
      }
    }
  }
  return border;
}

}  // namespace

DistanceTransform::DistanceTransform(const Truth& truth)
    : border_(find_border(truth)),
      first_band_(truth.bounds().y1 / tile_height),
      tiles_across_((truth.bits().width() + tile_width - 1) / tile_width) {
  const auto bounds = truth.bounds();
  // An odd number of cache lines a row, so that a column does not crowd into one cache set.
  const std::ptrdiff_t stride = (tiles_across_ | 1) * tile_width;
  const std::ptrdiff_t count = (bounds.y2 - 1) / tile_height - first_band_ + 1;
  squared_gaps_ = std::make_unique_for_overwrite<std::uint16_t[]>(count * simd::band_rows * stride);
  bands_ = {squared_gaps_.get(), stride, count};
  for (std::ptrdiff_t r = 0; r < count * tile_height; ++r) {
    std::uint16_t* row = &squared_gaps_[(r + r / tile_height) * stride];
    std::fill_n(row, stride, out_of_reach);
    const std::ptrdiff_t y = first_band_ * tile_height + r;
    if (y < bounds.y2) write_gaps(truth.runs(y), stride, row);
  }
  simd::kernels<simd::DistanceKernels>().find_least_gaps(bands_);

  is_measured_.resize((truth.bits().height() + tile_height - 1) / tile_height * tiles_across_);
  tiles_ = std::make_unique_for_overwrite<simd::DistanceTile[]>(is_measured_.size());
}

const simd::DistanceTile& DistanceTransform::tile(std::ptrdiff_t y, std::ptrdiff_t x) {
  const std::ptrdiff_t band = y / tile_height, at = band * tiles_across_ + x / tile_width;
  if (!is_measured_[at]) {
    simd::kernels<simd::DistanceKernels>().measure_tile(bands_, band - first_band_, x, tiles_[at]);
    is_measured_[at] = true;
  }
  return tiles_[at];
}

}  // namespace regionkit::foreground
