#include "regionkit/foreground/tally.hpp"

#include <cmath>
#include <numeric>
#include <sstream>
#include <stdexcept>

#include "regionkit/base/buffer.hpp"

namespace regionkit::foreground {
namespace {

using Histogram = std::array<std::uint32_t, levels>;
using Spans = std::vector<Span>;

std::size_t pixel_count(const Truth& truth) { return truth.bits().height() * truth.bits().width(); }

template <class T>
simd::Scale choose_scale(simd::Range range, Reading reading) {
  const auto in_units = [&](simd::Real<T> value) { return value / simd::Real<T>(reading.unit); };
  const bool stretched = reading.stretch && in_units(range.low) < in_units(range.high);
  const bool allowed = stretched && reading.any_range
                           ? std::isfinite(static_cast<float>(range.high - range.low))
                           : range.low >= 0 && range.high <= reading.unit;
  if (std::isnan(range.low)) throw std::invalid_argument("pred holds NaN");
  if (!allowed) {
    std::ostringstream message;
    message.precision(9);
    message << "pred must be from 0 to " << reading.unit << ", but runs from " << range.low
            << " to " << range.high << ": put logits through a sigmoid, and give levels as uint8";
    throw std::invalid_argument(message.str());
  }
  return {stretched ? range.low : 0, stretched ? range.high : reading.unit, reading.unit};
}

Moments scaled_moments(double count, double pivot, simd::Deviations from_pivot, simd::Scale scale) {
  if (count == 0) return {};
  const double shift = from_pivot.sum / count, spread = scale.white - scale.black;
  const double scatter = std::max(from_pivot.squares - from_pivot.sum * shift, 0.0);
  return {count, (pivot - scale.black + shift) / spread, scatter / spread / spread};
}

// Fills in the moments, from a function that gives those of the quadrant with a number.
template <class Measure>
void set_moments(Tally& tally, Measure measure) {
  for (int q = 0; q < 4; ++q) {
    tally.quadrants[q] = measure(q);
    tally.whole.background = tally.whole.background + tally.quadrants[q].background;
    tally.whole.foreground = tally.whole.foreground + tally.quadrants[q].foreground;
  }
}

// Turns the pixels of each level into those of that level and up.
void accumulate_levels(Sides<Taken>& taken) {
  for (Taken* side : {&taken.background, &taken.foreground}) {
    std::partial_sum(side->rend() - levels, side->rend(), side->rend() - levels);
  }
}

Quadrants<simd::ByteCounts> histograms(const std::uint8_t* map, const Truth& truth) {
  const auto count = [&](const Spans& spans, simd::ByteCounts& counts) {
    simd::kernels<simd::ByteMapKernels>().histogram(map, pixel_count(truth), spans.data(),
                                                    spans.size(), counts);
  };
  Quadrants<simd::ByteCounts> found;
  for (int q = 0; q < 4; ++q) {
    count(truth.cells()[q].background, found[q].background);
    count(truth.cells()[q].foreground, found[q].foreground);
  }
  return found;
}

Sides<Histogram> merged(const Quadrants<simd::ByteCounts>& quadrants) {
  Sides<Histogram> whole{};
  for (const auto& [background, foreground] : quadrants) {
    for (int value = 0; value < levels; ++value) {
      whole.background[value] += background.of_value[value];
      whole.foreground[value] += foreground.of_value[value];
    }
  }
  return whole;
}

void take(Sides<Taken>& taken, int cut, const Sides<Histogram>& whole, int value) {
  taken.background[cut] += whole.background[value];
  taken.foreground[cut] += whole.foreground[value];
}

Moments moments_of(const simd::ByteCounts& counts, simd::Scale scale) {
  const std::uint64_t count = counts.pixels, sum = counts.sum, squares = counts.squares;
  const std::uint64_t pivot = count ? sum / count : 0;
  const double from_pivot = sum - pivot * count;
  const double squares_from_pivot = squares + pivot * pivot * count - 2 * pivot * sum;
  return scaled_moments(count, pivot, {from_pivot, squares_from_pivot}, scale);
}

}  // namespace

// Bytes are read once: all that follows comes from their histograms.
template <>
Tally tally(const std::uint8_t* pred, const Truth& truth, Reading reading) {
  const auto quadrants = histograms(pred, truth);
  const auto whole = merged(quadrants);
  const auto pixels_at = [&](int value) {
    return std::int64_t{whole.background[value]} + whole.foreground[value];
  };
  int low = 0, high = levels - 1;
  while (pixels_at(low) == 0) ++low;
  while (pixels_at(high) == 0) --high;

  Tally result{};
  result.range = {1.0 * low, 1.0 * high};
  const auto scale = result.scale = choose_scale<std::uint8_t>(result.range, reading);
  set_moments(result, [&](int q) {
    return Sides<Moments>{moments_of(quadrants[q].background, scale),
                          moments_of(quadrants[q].foreground, scale)};
  });

  // The adaptive threshold as a stored value, in integers so that a tie with it is exact.
  const std::int64_t black = scale.black, white = scale.white, size = pixel_count(truth);
  std::int64_t sum = -black * size;
  for (const auto& [background, foreground] : quadrants) sum += background.sum + foreground.sum;
  const auto adaptive = std::clamp(black + (2 * sum + size - 1) / size, black + 1, white);

  const double start = scale.black / scale.unit, spread = scale.white / scale.unit - start;
  for (int value = low; value <= high; ++value) {
    const double scaled = (value / scale.unit - start) / spread;
    take(result.taken, static_cast<int>(scaled * 255), whole, value);
    if (value >= adaptive) take(result.taken, adaptive_cut, whole, value);
    if (2 * value > scale.unit) take(result.taken, half_cut, whole, value);
    if (scaled > 0.5) take(result.taken, stretched_half_cut, whole, value);
  }
  accumulate_levels(result.taken);
  return result;
}

template <class T>
Tally tally(const T* pred, const Truth& truth, Reading reading) {
  const auto& kernels = simd::kernels<simd::SoftMapKernels<T>>();
  const std::size_t size = pixel_count(truth);

  Tally result{};
  result.range = kernels.range(pred, size);
  const auto scale = result.scale = choose_scale<T>(result.range, reading);
  const auto moments_under = [&](const Spans& spans) {
    double count = 0;
    for (const auto [begin, end] : spans) count += end - begin;
    const double pivot = spans.empty() ? 0 : pred[spans.front().begin];
    return scaled_moments(count, pivot, kernels.deviations(pred, spans.data(), spans.size(), pivot),
                          scale);
  };
  set_moments(result, [&](int q) {
    return Sides<Moments>{moments_under(truth.cells()[q].background),
                          moments_under(truth.cells()[q].foreground)};
  });

  const double mean = result.mean();
  const auto bytes = Buffer<std::uint8_t>(2 * size);
  kernels.quantise(pred, size, scale, mean > 0 ? std::min(2 * mean, 1.0) : 1, &bytes[0],
                   &bytes[size]);
  const auto by_level = merged(histograms(&bytes[0], truth));
  const auto by_flags = merged(histograms(&bytes[size], truth));

  for (int value = 0; value < levels; ++value) {
    take(result.taken, value, by_level, value);
    if (value & simd::reaches_adaptive) take(result.taken, adaptive_cut, by_flags, value);
    if (value & simd::above_half) take(result.taken, half_cut, by_flags, value);
    if (value & simd::stretched_above_half) take(result.taken, stretched_half_cut, by_flags, value);
  }
  accumulate_levels(result.taken);
  return result;
}

template Tally tally(const std::uint16_t*, const Truth&, Reading);
template Tally tally(const float*, const Truth&, Reading);
template Tally tally(const double*, const Truth&, Reading);

Counts Tally::counts(int cut) const {
  const double tp = taken.foreground[cut], fp = taken.background[cut];
  return {tp, fp, whole.background.count - fp, whole.foreground.count - tp};
}

double Tally::mean_absolute_error() const {
  const auto& [outside, inside] = whole;
  return (outside.sum() + inside.count * (1 - inside.mean)) / (outside.count + inside.count);
}

}  // namespace regionkit::foreground
