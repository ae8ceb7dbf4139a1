#include "regionkit/foreground/histogram.hpp"

#include <cmath>
#include <numeric>
#include <sstream>
#include <stdexcept>

#include "regionkit/base/buffer.hpp"

namespace regionkit::foreground {
namespace {

using LevelCounts = std::array<std::uint32_t, levels>;
using Spans = std::vector<Span>;

template <class T>
simd::Scale choose_scale(simd::Range range, Normalization how) {
  const simd::Real<T> low = range.low, high = range.high, full_scale = how.full_scale;
  const bool stretched = how.stretch && low / full_scale < high / full_scale;
  const bool allowed = stretched && how.any_range
                           ? std::isfinite(static_cast<float>(range.high - range.low))
                           : range.low >= 0 && range.high <= how.full_scale;
  if (std::isnan(range.low)) throw std::invalid_argument("pred holds NaN");
  if (!allowed) {
    std::ostringstream message;
    message.precision(9);
    message << "pred must be from 0 to " << how.full_scale << ", but runs from " << range.low
            << " to " << range.high << ": put logits through a sigmoid, and give levels as uint8";
    throw std::invalid_argument(message.str());
  }
  return {stretched ? range.low : 0, stretched ? range.high : how.full_scale, how.full_scale};
}

Moments scaled_moments(double count, double pivot, simd::Deviations from_pivot, simd::Scale scale) {
  if (count == 0) return {};
  const double shift = from_pivot.sum / count, spread = scale.white - scale.black;
  const double scatter = std::max(from_pivot.squares - from_pivot.sum * shift, 0.0);
  return {count, (pivot - scale.black + shift) / spread, scatter / spread / spread};
}

void set_moments(Histogram& histogram, const Quadrants<Moments>& quadrants) {
  histogram.quadrants = quadrants;
  for (const auto& [background, foreground] : quadrants) {
    histogram.whole = {histogram.whole.background + background,
                       histogram.whole.foreground + foreground};
  }
}

// Applies a function to the background and the foreground of each quadrant.
template <class T, class Function>
auto transformed(const Quadrants<T>& from, Function function) {
  using Result = PerClass<std::invoke_result_t<Function, const T&>>;
  const auto both = [&](int q) {
    return Result{function(from[q].background), function(from[q].foreground)};
  };
  return std::array{both(0), both(1), both(2), both(3)};
}

Quadrants<simd::ByteCounts> count_levels(const std::uint8_t* map, const Truth& truth) {
  return transformed(truth.spans(), [&](const Spans& spans) {
    return simd::kernels<simd::ByteMapKernels>().histogram(map, truth.pixels(), spans.data(),
                                                           spans.size());
  });
}

PerClass<LevelCounts> merged(const Quadrants<simd::ByteCounts>& quadrants) {
  PerClass<LevelCounts> whole{};
  for (const auto& [background, foreground] : quadrants) {
    for (int value = 0; value < levels; ++value) {
      whole.background[value] += background.of_value[value];
      whole.foreground[value] += foreground.of_value[value];
    }
  }
  return whole;
}

void add_level(Histogram& to, int threshold, const PerClass<LevelCounts>& from, int level) {
  to.positives.background[threshold] += from.background[level];
  to.positives.foreground[threshold] += from.foreground[level];
}

Moments moments_of(const simd::ByteCounts& counts, simd::Scale scale) {
  const std::uint64_t count = counts.pixels, sum = counts.sum, squares = counts.squares;
  const std::uint64_t pivot = count ? sum / count : 0;
  const double from_pivot = sum - pivot * count;
  const double squares_from_pivot = squares + pivot * pivot * count - 2 * pivot * sum;
  return scaled_moments(count, pivot, {from_pivot, squares_from_pivot}, scale);
}

// Bytes are read once: all that follows comes from their counts.
Histogram by_level(const std::uint8_t* pred, const Truth& truth, Normalization how) {
  const auto quadrants = count_levels(pred, truth);
  const auto whole = merged(quadrants);
  int low = 0, high = levels - 1;
  while (whole.background[low] + whole.foreground[low] == 0) ++low;
  while (whole.background[high] + whole.foreground[high] == 0) --high;

  Histogram result{};
  result.range = {1.0 * low, 1.0 * high};
  const auto scale = result.scale = choose_scale<std::uint8_t>(result.range, how);
  set_moments(result, transformed(quadrants, [&](auto& bins) { return moments_of(bins, scale); }));

  // The adaptive threshold as a stored value, in integers so that a tie with it is exact.
  const std::int64_t black = scale.black, white = scale.white, size = truth.pixels();
  std::int64_t sum = -black * size;
  for (const auto& [background, foreground] : quadrants) sum += background.sum + foreground.sum;
  const auto twice_mean = std::clamp(black + (2 * sum + size - 1) / size, black + 1, white);

  const double full = scale.full_scale, start = black / full, spread = white / full - start;
  for (int value = low; value <= high; ++value) {
    const double scaled = (value / full - start) / spread;
    add_level(result, static_cast<int>(scaled * 255), whole, value);
    if (value >= twice_mean) add_level(result, adaptive, whole, value);
    if (2 * value > full) add_level(result, half, whole, value);
    if (scaled > 0.5) add_level(result, stretched_half, whole, value);
  }
  return result;
}

// Wider types are first quantised to a byte of level and a byte of flags.
template <class T>
Histogram by_level(const T* pred, const Truth& truth, Normalization how) {
  const auto& kernels = simd::kernels<simd::WideMapKernels<T>>();
  const std::size_t size = truth.pixels();

  Histogram result{};
  result.range = kernels.range(pred, size);
  const auto scale = result.scale = choose_scale<T>(result.range, how);
  const auto moments_under = [&](const Spans& spans) {
    double count = 0;
    for (const auto [begin, end] : spans) count += end - begin;
    const double pivot = spans.empty() ? 0 : pred[spans.front().begin];
    return scaled_moments(count, pivot, kernels.deviations(pred, spans.data(), spans.size(), pivot),
                          scale);
  };
  set_moments(result, transformed(truth.spans(), moments_under));

  const double mean = (result.whole.background + result.whole.foreground).mean;
  const Buffer<std::uint8_t> bytes(2 * size);
  const double twice_mean = mean > 0 ? std::min(2 * mean, 1.0) : 1;
  kernels.quantise(pred, size, scale, twice_mean, &bytes[0], &bytes[size]);
  const auto of_level = merged(count_levels(&bytes[0], truth));
  const auto of_flags = merged(count_levels(&bytes[size], truth));

  for (int value = 0; value < levels; ++value) {
    add_level(result, value, of_level, value);
    if (value & simd::reaches_adaptive) add_level(result, adaptive, of_flags, value);
    if (value & simd::above_half) add_level(result, half, of_flags, value);
    if (value & simd::stretched_above_half) add_level(result, stretched_half, of_flags, value);
  }
  return result;
}

}  // namespace

Histogram histogram(SoftPixels pred, const Truth& truth, Normalization how) {
  auto result = std::visit([&](auto* pixels) { return by_level(pixels, truth, how); }, pred);
  // A threshold selects its own level and all above it.
  for (Positives* counts : {&result.positives.background, &result.positives.foreground}) {
    std::partial_sum(counts->rend() - levels, counts->rend(), counts->rend() - levels);
  }
  return result;
}

}  // namespace regionkit::foreground
