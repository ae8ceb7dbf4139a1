#include "regionkit/foreground/kernels/wide_maps.hpp"

#include <limits>
#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

template <class T>
Range range(const T* pixels, std::size_t size) {
  using Batch = xsimd::batch<T>;
  Batch lows(pixels[0]), highs(pixels[0]);
  typename Batch::batch_bool_type nans(false);
  std::size_t at = 0;
  for (; at + 2 * Batch::size <= size; at += 2 * Batch::size) {
    const auto a = Batch::load_unaligned(pixels + at);
    const auto b = Batch::load_unaligned(pixels + at + Batch::size);
    lows = xsimd::min(lows, xsimd::min(a, b));
    highs = xsimd::max(highs, xsimd::max(a, b));
    nans = nans | ((a != a) | (b != b));
  }
  T low = xsimd::reduce_min(lows), high = xsimd::reduce_max(highs);
  bool has_nan = xsimd::any(nans);
  for (; at < size; ++at) {
    low = pixels[at] < low ? pixels[at] : low;
    high = pixels[at] > high ? pixels[at] : high;
    has_nan |= pixels[at] != pixels[at];
  }
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  if (has_nan) return {nan, nan};
  return {static_cast<double>(low), static_cast<double>(high)};
}

// The number of partial sums is fixed, so that the result is the same at every vector width.
template <class T>
Deviations deviations(const T* pixels, const Span* spans, std::size_t span_count, double pivot) {
  using Doubles = xsimd::batch<double>;
  constexpr std::size_t lanes = 8, vectors = lanes / Doubles::size;
  Doubles sums[vectors] = {}, squares[vectors] = {};
  Deviations total{};
  for (const Span* span = spans; span != spans + span_count; ++span) {
    std::size_t at = span->begin;
    for (; at + lanes <= span->end; at += lanes) {
      for (std::size_t i = 0; i < vectors; ++i) {
        const auto deviation = Doubles::load_unaligned(pixels + at + i * Doubles::size) - pivot;
        sums[i] += deviation;
        squares[i] += deviation * deviation;
      }
    }
    for (; at < span->end; ++at) {
      const double deviation = pixels[at] - pivot;
      total.sum += deviation;
      total.squares += deviation * deviation;
    }
  }
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    total.sum += sums[lane / Doubles::size].get(lane % Doubles::size);
    total.squares += squares[lane / Doubles::size].get(lane % Doubles::size);
  }
  return total;
}

template <class T>
void quantise(const T* __restrict pixels, std::size_t size, Scale scale, double adaptive_threshold,
              std::uint8_t* __restrict levels, std::uint8_t* __restrict flags) {
  using Real = simd::Real<T>;
  const Real full = scale.full_scale, threshold = adaptive_threshold;
  const Real black = Real(scale.black) / full, spread = Real(scale.white) / full - black;
  const auto write = [&](auto normalized) {
    for (std::size_t at = 0; at < size; ++at) {
      const Real stored = normalized(pixels[at]), value = (stored - black) / spread;
      levels[at] = static_cast<std::uint8_t>(static_cast<int>(value * 255));
      flags[at] = (value >= threshold ? reaches_adaptive : 0) | (stored > 0.5f ? above_half : 0) |
                  (value > 0.5f ? stretched_above_half : 0);
    }
  };
  if (full == 1) return write([](Real value) { return value; });
  write([full](Real value) { return value / full; });
}

template <class T>
constexpr WideMapKernels<T> table{range<T>, deviations<T>, quantise<T>};

}  // namespace

REGIONKIT_PROVIDE(WideMapKernels<std::uint16_t>, table<std::uint16_t>)
REGIONKIT_PROVIDE(WideMapKernels<float>, table<float>)
REGIONKIT_PROVIDE(WideMapKernels<double>, table<double>)

}  // namespace regionkit::simd
