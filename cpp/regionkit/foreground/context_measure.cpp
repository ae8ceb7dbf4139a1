#include "regionkit/foreground/context_measure.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace regionkit::foreground {
namespace {

using Area = Box<std::ptrdiff_t>;

// Mirrors a row or column into the map, without repeating the one on the edge.
std::ptrdiff_t mirrored(std::ptrdiff_t at, std::ptrdiff_t size) {
  if (at >= 0 && at < size) return at;
  const std::ptrdiff_t period = std::max<std::ptrdiff_t>(2 * size - 2, 1);
  at = std::abs(at) % period;
  return std::min(at, period - at);
}

// Reads stretches of both maps' rows as values from 0 to 1.
struct Reader {
  const SoftMap& pred;
  const Truth& truth;

  void read_pred(std::ptrdiff_t y, std::ptrdiff_t begin, std::ptrdiff_t end, float* out) const {
    const auto read = [&]<class T>(const T* pixels) {
      using Real = std::conditional_t<sizeof(T) <= 2, float, double>;
      const simd::Scale scale = pred.histogram.scale;
      const Real black = scale.black, spread = scale.white - scale.black;
      const T* row = pixels + y * pred.width;
      std::transform(row + begin, row + end, out, [=](T v) { return (v - black) / spread; });
    };
    std::visit(read, pred.pixels);
  }

  void read_truth(std::ptrdiff_t y, std::ptrdiff_t begin, std::ptrdiff_t end, float* out) const {
    std::fill_n(out, end - begin, 0);
    for (const Span run : truth.runs().after(y, begin)) {
      if (run.begin >= end) break;
      std::fill(out + std::max<std::ptrdiff_t>(run.begin - begin, 0),
                out + std::min<std::ptrdiff_t>(run.end, end) - begin, 1);
    }
  }

  // Fills a tile from the top left of a window, which may reach beyond the map's edges.
  void read_window(Area window, simd::FourierTile tile) const {
    const std::ptrdiff_t begin = std::max<std::ptrdiff_t>(window.x1, 0);
    const std::ptrdiff_t end = std::min(window.x2, pred.width);
    for (std::ptrdiff_t r = 0; r < tile.side; ++r) {
      float *real = tile.real + r * tile.stride, *imaginary = tile.imaginary + r * tile.stride;
      const std::ptrdiff_t filled = r < window.height() ? window.width() : 0;
      std::fill(real + filled, real + tile.side, 0);
      std::fill(imaginary + filled, imaginary + tile.side, 0);
      if (!filled) continue;
      const std::ptrdiff_t y = mirrored(window.y1 + r, pred.height);
      read_pred(y, begin, end, real + (begin - window.x1));
      read_truth(y, begin, end, imaginary + (begin - window.x1));
      const auto mirror = [&](std::ptrdiff_t x) {
        const std::ptrdiff_t to = x - window.x1, from = mirrored(x, pred.width) - window.x1;
        real[to] = real[from], imaginary[to] = imaginary[from];
      };
      for (std::ptrdiff_t x = window.x1; x < begin; ++x) mirror(x);
      for (std::ptrdiff_t x = end; x < window.x2; ++x) mirror(x);
    }
  }
};

Area widened(Area area, const ContextFilter& filter) {
  const std::ptrdiff_t dx = filter.radius_x(), dy = filter.radius_y();
  return {area.x1 - dx, area.y1 - dy, area.x2 + dx, area.y2 + dy};
}

Area clipped(Area area, Area to) {
  return {std::max(area.x1, to.x1), std::max(area.y1, to.y1), std::min(area.x2, to.x2),
          std::min(area.y2, to.y2)};
}

bool has_any(const BitMap& bits, Area area) {
  for (std::ptrdiff_t y = area.y1; y < area.y2; ++y) {
    if (bits.any(y, area.x1, area.x2)) return true;
  }
  return false;
}

}  // namespace

double context_measure(const SoftMap& pred, const Truth& truth, ContextFilter& filter,
                       double beta_squared, Pacer& pacer) {
  if (truth.area() == 0) return 0;
  const auto& kernels = simd::kernels<simd::FourierKernels>();
  const Reader reader{pred, truth};
  const simd::FourierTile tile = filter.tile();
  const std::ptrdiff_t down = tile.side - 2 * filter.radius_y();
  const std::ptrdiff_t across = tile.side - 2 * filter.radius_x();
  std::vector<double> forward(across), reverse(across);
  std::vector<float> weights(across);

  // Both sums get nothing from pixels that are out of the filter's reach of the truth.
  const Area map{0, 0, pred.width, pred.height};
  const Area reach = clipped(widened(truth.bounds(), filter), map);
  for (std::ptrdiff_t top = reach.y1; top < reach.y2; top += down) {
    for (std::ptrdiff_t left = reach.x1; left < reach.x2; left += across) {
      const Area area = clipped({left, top, left + across, top + down}, reach);
      const Area window = widened(area, filter);
      if (!has_any(truth.bits(), clipped(window, map))) continue;
      reader.read_window(window, tile);
      filter.apply();
      for (std::ptrdiff_t y = top; y < area.y2; ++y) {
        const std::ptrdiff_t at = (y - window.y1) * tile.stride + filter.radius_x();
        reader.read_pred(y, left, area.x2, weights.data());
        kernels.add_products(weights.data(), tile.imaginary + at, area.width(), forward.data());
        if (!truth.bits().any(y, left, area.x2)) continue;
        reader.read_truth(y, left, area.x2, weights.data());
        kernels.add_saturated(weights.data(), tile.real + at, area.width(), reverse.data());
      }
      pacer.did(tile.side * tile.side);
    }
  }

  const auto mean = [](const std::vector<double>& sums, double weight) {
    return std::max(std::accumulate(sums.begin(), sums.end(), 0.0), 0.0) / (weight + eps);
  };
  const auto& [background, foreground] = pred.histogram.whole;
  const double precision = mean(forward, background.sum() + foreground.sum());
  const double recall = mean(reverse, truth.area()) * std::numbers::e / (std::numbers::e - 1);
  return (1 + beta_squared) * precision * recall / (beta_squared * precision + recall + eps);
}

}  // namespace regionkit::foreground
