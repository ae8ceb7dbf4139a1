#include "regionkit/foreground/weighted_f.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "regionkit/foreground/exponential.hpp"
#include "regionkit/foreground/kernels/weighted_errors.hpp"

namespace regionkit::foreground {
namespace {

using simd::blur_group, simd::blur_radius, simd::blur_size, simd::tile_height, simd::tile_width;

// One axis of the Gaussian, whose sigma is 5.
constexpr auto taps = [] {
  std::array<double, blur_radius + 1> weights{};
  double total = 0;
  for (int d = 0; d <= blur_radius; ++d) {
    weights[d] = exponential(-d * d / 50.0);
    total += d ? 2 * weights[d] : weights[d];
  }
  for (double& weight : weights) weight /= total;
  return weights;
}();

// 0.5^(d / 5) by squared distance, and 0 in the foreground itself. Out of reach it is below 2^-51.
const double* discounts() {
  static const auto table = [] {
    std::vector<double> values(simd::out_of_reach + 1);
    for (int square = 1; square < simd::out_of_reach; ++square) {
      const double halvings = std::sqrt(square) / 5;
      const std::int64_t whole = halvings;
      values[square] = exponential((whole - halvings) * std::numbers::ln2) / (1LL << whole);
    }
    return values;
  }();
  return table.data();
}

bool is_all_foreground(const BitMap& bits, std::ptrdiff_t y, std::ptrdiff_t x) {
  std::uint64_t common = ~std::uint64_t{0};
  for (int r = 0; r < tile_height; ++r) common &= bits.row(y + r)[x / 64];
  return static_cast<std::uint32_t>(~common >> x % 64) == 0;
}

// The sum of (pred - black) * 0.5^(d / 5) over the background.
template <class T>
double discounted_sum(const T* pred, T black, const Truth& truth, DistanceTransform& distances) {
  const auto& kernels = simd::kernels<simd::WeightedErrorKernels<T>>();
  const std::ptrdiff_t height = truth.bits().height(), width = truth.bits().width();
  const auto [left, top, right, bottom] = truth.bounds();
  const auto start = [](std::ptrdiff_t edge, int tile_size) {
    return std::max<std::ptrdiff_t>(edge - simd::distance_reach, 0) / tile_size * tile_size;
  };
  double sums[tile_width] = {};
  T padded[tile_height * tile_width];
  for (auto y = start(top, tile_height); y < std::min(bottom + simd::distance_reach, height);
       y += tile_height) {
    for (auto x = start(left, tile_width); x < std::min(right + simd::distance_reach, width);
         x += tile_width) {
      if (is_all_foreground(truth.bits(), y, x)) continue;
      const T* pixels = pred + y * width + x;
      std::ptrdiff_t stride = width;
      if (y + tile_height > height || x + tile_width > width) {
        std::ranges::fill(padded, black);
        for (int r = 0; r < tile_height && y + r < height; ++r) {
          std::copy_n(pixels + r * width, std::min<std::ptrdiff_t>(width - x, tile_width),
                      padded + r * tile_width);
        }
        pixels = padded;
        stride = tile_width;
      }
      if (kernels.is_flat(pixels, stride, black)) continue;
      kernels.add_weighted(pixels, stride, black, distances.tile(y, x), discounts(), sums);
    }
  }
  return std::accumulate(sums, sums + tile_width, 0.0);
}

// The sum of the lesser of white - pred and its blur over the foreground. Only the seven rows
// under the Gaussian are held at a time.
template <class T>
double blurred_sum(const T* pred, double white, const Truth& truth,
                   std::span<const BorderPixel> border) {
  const auto& kernels = simd::kernels<simd::WeightedErrorKernels<T>>();
  const std::ptrdiff_t height = truth.bits().height(), width = truth.bits().width();
  const auto [left, top, right, bottom] = truth.bounds();
  const auto round_up = [](std::ptrdiff_t x) {
    return (x + blur_group - 1) / blur_group * blur_group;
  };
  const std::ptrdiff_t stride = round_up(width) + 2 * blur_group;
  // Seven rows of errors, one of scratch and one of sums, each starting on a cache line.
  std::vector<double> memory((blur_size + 2) * stride + blur_group);
  double* rows = memory.data() + -reinterpret_cast<std::uintptr_t>(memory.data()) % 64 / 8;
  double* sums = rows + (blur_size + 1) * stride;
  const auto errors = [&](std::ptrdiff_t y) {
    return &rows[(y + blur_radius) % blur_size * stride + blur_group];
  };
  const std::ptrdiff_t begin = left / blur_group * blur_group;

  auto next = border.begin();
  for (std::ptrdiff_t y = top - blur_radius; y < bottom + blur_radius; ++y) {
    double* row = errors(y);
    if (y < 0 || y >= height) {
      std::fill_n(row, width, 0);
    } else {
      kernels.find_errors(pred + y * width + begin, right - begin, white, row + begin);
    }
    for (; next != border.end() && next->y == y; ++next) {
      row[next->x] = white - pred[(y + next->dy) * width + next->x + next->dx];
    }

    const std::ptrdiff_t centre = y - blur_radius;
    if (centre < top || truth.runs(centre).empty()) continue;
    simd::BlurRow blur{{},
                       taps.data(),
                       truth.bits().row(centre),
                       &rows[blur_size * stride + blur_group],
                       truth.runs(centre).front().begin / blur_group * blur_group,
                       round_up(truth.runs(centre).back().end)};
    for (int r = 0; r < blur_size; ++r) blur.errors[r] = errors(centre - blur_radius + r);
    kernels.add_blurred(blur, sums);
  }
  return std::accumulate(sums, sums + width, 0.0);
}

}  // namespace

double weighted_f(SoftPixels pred, const Truth& truth, DistanceTransform& distances,
                  const Histogram& histogram, double beta_squared) {
  const double black = histogram.scale.black, white = histogram.scale.white, area = truth.area();
  const auto sums = [&]<class T>(const T* pixels) {
    return std::pair(discounted_sum<T>(pixels, black, truth, distances),
                     blurred_sum(pixels, white, truth, distances.border()));
  };
  const auto [discount, missed] = std::visit(sums, pred);

  const double tp = std::max(area - missed / (white - black), 0.0);
  const double fp = 2 * histogram.whole.background.sum() - discount / (white - black);
  const double precision = tp / (tp + fp + eps), recall = tp / area;
  return (1 + beta_squared) * precision * recall / (beta_squared * precision + recall + eps);
}

}  // namespace regionkit::foreground
