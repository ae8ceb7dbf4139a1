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

simd::ByteCounts count_levels(const std::uint8_t* map, std::size_t size, const Spans& spans) {
  return simd::kernels<simd::ByteMapKernels>().histogram(map, size, spans.data(), spans.size());
}

PerClass<simd::ByteCounts> count_levels(const std::uint8_t* map, std::size_t size,
                                        const PerClass<Spans>& part) {
  return {count_levels(map, size, part.background), count_levels(map, size, part.foreground)};
}

Quadrants<simd::ByteCounts> count_levels(const std::uint8_t* map, const Truth& truth) {
  return transformed(truth.spans(),
                     [&](const Spans& spans) { return count_levels(map, truth.pixels(), spans); });
}

PerClass<LevelCounts> merged(std::span<const PerClass<simd::ByteCounts>> parts) {
  PerClass<LevelCounts> whole{};
  for (const auto& [background, foreground] : parts) {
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

template <class T>
Moments moments_of(const T* pixels, const Spans& spans, simd::Scale scale) {
  const auto& kernels = simd::kernels<simd::WideMapKernels<T>>();
  double count = 0;
  for (const auto [begin, end] : spans) count += end - begin;
  const double pivot = spans.empty() ? 0 : pixels[spans.front().begin];
  return scaled_moments(count, pivot, kernels.deviations(pixels, spans.data(), spans.size(), pivot),
                        scale);
}

// Counts bytes by level. `sum` is how far they are above black in all, in a map of `size` pixels.
void add_levels(Histogram& to, const PerClass<LevelCounts>& of_value, std::int64_t sum,
                std::int64_t size) {
  // In integers, a tie with the adaptive threshold is exact.
  const std::int64_t black = to.scale.black, white = to.scale.white;
  to.adaptive_from = std::clamp(black + (2 * sum + size - 1) / size, black + 1, white);
  for (int value = to.range.low; value <= to.range.high; ++value) {
    add_level(to, static_cast<int>(scaled(value, to.scale) * 255), of_value, value);
    for (const Threshold threshold : {adaptive, half, stretched_half}) {
      if (to.selects(threshold, value)) add_level(to, threshold, of_value, value);
    }
  }
}

// Wider types are first quantised to a byte of level and a byte of flags, which `count` counts.
template <class T, class Count>
void add_levels(Histogram& to, const T* pixels, std::size_t size, Count count) {
  const double mean = (to.whole.background + to.whole.foreground).mean;
  to.adaptive_from = mean > 0 ? std::min(2 * mean, 1.0) : 1;
  const Buffer<std::uint8_t> bytes(2 * size);
  simd::kernels<simd::WideMapKernels<T>>().quantise(pixels, size, to.scale, to.adaptive_from,
                                                    bytes.begin(), bytes.begin() + size);
  const PerClass<LevelCounts> of_level = count(bytes.begin()),
                              of_flags = count(bytes.begin() + size);
  for (int value = 0; value < levels; ++value) {
    add_level(to, value, of_level, value);
    if (value & simd::reaches_adaptive) add_level(to, adaptive, of_flags, value);
    if (value & simd::above_half) add_level(to, half, of_flags, value);
    if (value & simd::stretched_above_half) add_level(to, stretched_half, of_flags, value);
  }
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
  std::int64_t sum = -static_cast<std::int64_t>(scale.black) * truth.pixels();
  for (const auto& [background, foreground] : quadrants) sum += background.sum + foreground.sum;
  add_levels(result, whole, sum, truth.pixels());
  return result;
}

template <class T>
Histogram by_level(const T* pred, const Truth& truth, Normalization how) {
  Histogram result{};
  result.range = simd::kernels<simd::WideMapKernels<T>>().range(pred, truth.pixels());
  const auto scale = result.scale = choose_scale<T>(result.range, how);
  const auto moments_under = [&](const Spans& spans) { return moments_of(pred, spans, scale); };
  set_moments(result, transformed(truth.spans(), moments_under));
  add_levels(result, pred, truth.pixels(),
             [&](const std::uint8_t* bytes) { return merged(count_levels(bytes, truth)); });
  return result;
}

// Sets the moments of a part, and takes the rest of `size` pixels for black background.
void set_moments(Histogram& to, PerClass<Moments> part, double size) {
  const double rest = size - part.background.count - part.foreground.count;
  to.whole = {part.background + Moments{rest, 0, 0}, part.foreground};
  to.positives.background[0] = rest;
}

void add_part(Histogram& to, const std::uint8_t* pred, std::size_t size,
              const PerClass<Spans>& part) {
  const std::array counts{count_levels(pred, size, part)};
  const auto& [outside, inside] = counts[0];
  set_moments(to, {moments_of(outside, to.scale), moments_of(inside, to.scale)}, size);
  const std::int64_t black = to.scale.black;
  const std::int64_t sum = outside.sum + inside.sum - black * (outside.pixels + inside.pixels);
  add_levels(to, merged(counts), sum, size);
}

// The part's pixels are copied out, so that no others are quantised.
template <class T>
void add_part(Histogram& to, const T* pred, std::size_t size, const PerClass<Spans>& part) {
  std::vector<T> pixels;
  const auto copied = [&](const Spans& spans) {
    const std::uint32_t first = pixels.size();
    for (const auto [begin, end] : spans) pixels.insert(pixels.end(), pred + begin, pred + end);
    return spans.empty() ? Spans{} : Spans{{first, static_cast<std::uint32_t>(pixels.size())}};
  };
  const PerClass<Spans> copy{copied(part.background), copied(part.foreground)};
  const auto moments = [&](const Spans& spans) {
    return moments_of(pixels.data(), spans, to.scale);
  };
  set_moments(to, {moments(copy.background), moments(copy.foreground)}, size);
  add_levels(to, pixels.data(), pixels.size(), [&](const std::uint8_t* bytes) {
    return merged(std::array{count_levels(bytes, pixels.size(), copy)});
  });
}

// A threshold selects its own level and all above it.
Histogram by_threshold(Histogram histogram) {
  for (Positives* counts : {&histogram.positives.background, &histogram.positives.foreground}) {
    std::partial_sum(counts->rend() - levels, counts->rend(), counts->rend() - levels);
  }
  return histogram;
}

}  // namespace

Histogram histogram(SoftPixels pred, const Truth& truth, Normalization how) {
  return by_threshold(std::visit([&](auto* pixels) { return by_level(pixels, truth, how); }, pred));
}

Histogram masked_histogram(SoftPixels pred, std::size_t size, const Histogram& whole,
                           const PerClass<Spans>& part) {
  Histogram result{};
  result.range = whole.range;
  result.scale = whole.scale;
  std::visit([&](auto* pixels) { add_part(result, pixels, size, part); }, pred);
  return by_threshold(result);
}

}  // namespace regionkit::foreground
