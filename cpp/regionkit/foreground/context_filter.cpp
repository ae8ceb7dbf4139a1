#include "regionkit/foreground/context_filter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "regionkit/foreground/exponential.hpp"

namespace regionkit::foreground {
namespace {

struct Covariance {
  double yy, xx, xy;
};

Covariance scaled_covariance(const Truth& truth, double alpha) {
  const auto each_run = [&](auto add) {
    for (std::ptrdiff_t y = truth.bounds().y1; y < truth.bounds().y2; ++y) {
      for (const auto [begin, end] : truth.runs(y)) add(y, (begin + end - 1) / 2.0, end - begin);
    }
  };
  double sum_y = 0, sum_x = 0;
  each_run([&](double y, double x, double length) { sum_y += length * y, sum_x += length * x; });
  Covariance sums{};
  each_run([&](double y, double x, double length) {
    const double dy = y - sum_y / truth.area(), dx = x - sum_x / truth.area();
    sums.yy += length * dy * dy;
    sums.xx += length * (dx * dx + (length * length - 1) / 12);
    sums.xy += length * dy * dx;
  });
  const double scale = alpha * alpha / (sums.yy + sums.xx);
  return {scale * sums.yy, scale * sums.xx, scale * sums.xy};
}

// The density along the longer axis, times that across it. Unlike the matrix's inverse, this also
// serves a truth that lies on one line.
double gaussian(Covariance c, double y, double x) {
  if (c.xx > c.yy) return gaussian({c.xx, c.yy, c.xy}, x, y);
  const double slope = c.xy / c.yy, across = x - slope * y;
  const double square = y * y / c.yy + across * across / std::max(c.xx - slope * c.xy, 1e-12);
  return square < 60 ? exponential(-square / 2) : 0;
}

}  // namespace

ContextFilter::ContextFilter(const Truth& truth, double alpha) : alpha_(alpha) {
  const bool is_dot = truth.area() <= 1;
  const Covariance shape = is_dot ? Covariance{0.25, 0.25, 0} : scaled_covariance(truth, alpha);
  radius_y_ = is_dot ? 1 : std::nearbyint(3 * std::sqrt(shape.yy));
  radius_x_ = is_dot ? 1 : std::nearbyint(3 * std::sqrt(shape.xx));
  side_ =
      std::bit_ceil<std::size_t>(std::max<std::ptrdiff_t>(5 * std::max(radius_y_, radius_x_), 128));
  stride_ = side_ + simd::fourier_strip;  // rows a power of two apart would compete for the cache
  memory_.resize(2 * side_ * stride_ + simd::fourier_strip);
  turns_.resize(side_);
  for (std::ptrdiff_t k = 0; k < side_ / 2; ++k) {
    turns_[k] = std::cos(-2 * std::numbers::pi * k / side_);
    turns_[side_ / 2 + k] = std::sin(-2 * std::numbers::pi * k / side_);
  }

  const simd::FourierTile weights = tile();
  for (std::ptrdiff_t y = -radius_y_; y <= radius_y_; ++y) {
    for (std::ptrdiff_t x = -radius_x_; x <= radius_x_; ++x) {
      weights.real[(y & (side_ - 1)) * stride_ + (x & (side_ - 1))] = gaussian(shape, y, x);
    }
  }
  // The filter is the same when turned half round, so its spectrum is real. That starts with its
  // sum.
  simd::kernels<simd::FourierKernels>().transform(weights);
  const float scale = weights.real[0] * side_ * side_;
  spectrum_.assign(weights.real, weights.imaginary);
  for (float& value : spectrum_) value /= scale;
}

simd::FourierTile ContextFilter::tile() {
  float* aligned = memory_.data() + -reinterpret_cast<std::uintptr_t>(memory_.data()) % 64 / 4;
  return {aligned, aligned + side_ * stride_, side_, stride_, &turns_[0], &turns_[side_ / 2]};
}

void ContextFilter::apply() {
  simd::kernels<simd::FourierKernels>().filter(tile(), spectrum_.data());
}

}  // namespace regionkit::foreground
