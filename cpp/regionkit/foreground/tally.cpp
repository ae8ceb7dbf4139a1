#include "regionkit/foreground/tally.hpp"

#include <cmath>
#include <memory>
#include <sstream>
#include <stdexcept>

namespace regionkit::foreground {
namespace {

using Histogram = std::array<std::uint32_t, levels>;
using Spans = std::vector<Span>;
// For each cut, the pixels that fall on its foreground side.
using Taken = std::array<double, cuts>;

std::size_t pixel_count(const Truth& truth) { return truth.bits().height() * truth.bits().width(); }

simd::Scale choose_scale(simd::Range range, Reading reading) {
  const bool stretched = reading.stretch && range.low < range.high;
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

// `taken` arrives holding the pixels at each level, and leaves holding those at or above it.
void set_counts(Tally& tally, Sides<Taken>& taken) {
  for (int level = levels - 2; level >= 0; --level) {
    taken.background[level] += taken.background[level + 1];
    taken.foreground[level] += taken.foreground[level + 1];
  }
  for (int cut = 0; cut < cuts; ++cut) {
    const double tp = taken.foreground[cut], fp = taken.background[cut];
    tally.counts[cut] = {tp, fp, taken.background[0] - fp, taken.foreground[0] - tp};
  }
}

Quadrants<Histogram> histograms(const std::uint8_t* map, const Truth& truth) {
  const auto count = [&](const Spans& spans, Histogram& histogram) {
    simd::kernels<simd::ByteMapKernels>().histogram(map, pixel_count(truth), spans.data(),
                                                    spans.size(), histogram.data());
  };
  Quadrants<Histogram> found;
  for (int q = 0; q < 4; ++q) {
    count(truth.cells()[q].background, found[q].background);
    count(truth.cells()[q].foreground, found[q].foreground);
  }
  return found;
}

Sides<Histogram> merged(const Quadrants<Histogram>& quadrants) {
  Sides<Histogram> whole{};
  for (const auto& [background, foreground] : quadrants) {
    for (int value = 0; value < levels; ++value) {
      whole.background[value] += background[value];
      whole.foreground[value] += foreground[value];
    }
  }
  return whole;
}

void take(Sides<Taken>& taken, int cut, const Sides<Histogram>& whole, int value) {
  taken.background[cut] += whole.background[value];
  taken.foreground[cut] += whole.foreground[value];
}

Moments moments_of(const Histogram& histogram, simd::Scale scale) {
  std::uint64_t count = 0, sum = 0, squares = 0;
  for (std::uint32_t value = 0; value < levels; ++value) {
    count += histogram[value];
    sum += std::uint64_t{histogram[value]} * value;
    squares += std::uint64_t{histogram[value]} * (value * value);
  }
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
  const auto scale = result.scale = choose_scale({1.0 * low, 1.0 * high}, reading);
  set_moments(result, [&](int q) {
    return Sides{moments_of(quadrants[q].background, scale),
                 moments_of(quadrants[q].foreground, scale)};
  });

  // The adaptive threshold as a stored value, in integers so that a tie with it is exact.
  const std::int64_t black = scale.black, white = scale.white, size = pixel_count(truth);
  std::int64_t sum = 0;
  for (int value = low; value <= high; ++value) sum += (value - black) * pixels_at(value);
  const auto adaptive = std::clamp(black + (2 * sum + size - 1) / size, black + 1, white);

  Sides<Taken> taken{};
  const double start = scale.black / scale.unit, spread = scale.white / scale.unit - start;
  for (int value = low; value <= high; ++value) {
    const double scaled = (value / scale.unit - start) / spread;
    take(taken, static_cast<int>(scaled * 255), whole, value);
    if (value >= adaptive) take(taken, adaptive_cut, whole, value);
    if (scaled > 0.5) take(taken, half_cut, whole, value);
  }
  set_counts(result, taken);
  return result;
}

template <class T>
Tally tally(const T* pred, const Truth& truth, Reading reading) {
  const auto& kernels = simd::kernels<simd::SoftMapKernels<T>>();
  const std::size_t size = pixel_count(truth);

  Tally result{};
  const auto scale = result.scale = choose_scale(kernels.range(pred, size), reading);
  const auto moments_under = [&](const Spans& spans) {
    double count = 0;
    for (const auto [begin, end] : spans) count += end - begin;
    const double pivot = spans.empty() ? 0 : pred[spans.front().begin];
    return scaled_moments(count, pivot, kernels.deviations(pred, spans.data(), spans.size(), pivot),
                          scale);
  };
  set_moments(result, [&](int q) {
    return Sides{moments_under(truth.cells()[q].background),
                 moments_under(truth.cells()[q].foreground)};
  });

  const double mean = result.mean();
  const auto bytes = std::make_unique_for_overwrite<std::uint8_t[]>(2 * size);
  kernels.quantise(pred, size, scale, mean > 0 ? std::min(2 * mean, 1.0) : 1, &bytes[0],
                   &bytes[size]);
  const auto by_level = merged(histograms(&bytes[0], truth));
  const auto by_flags = merged(histograms(&bytes[size], truth));

  Sides<Taken> taken{};
  for (int value = 0; value < levels; ++value) {
    take(taken, value, by_level, value);
    if (value & simd::reaches_adaptive) take(taken, adaptive_cut, by_flags, value);
    if (value & simd::above_half) take(taken, half_cut, by_flags, value);
  }
  set_counts(result, taken);
  return result;
}

template Tally tally(const std::uint16_t*, const Truth&, Reading);
template Tally tally(const float*, const Truth&, Reading);
template Tally tally(const double*, const Truth&, Reading);

double Tally::mean_absolute_error() const {
  const auto& [outside, inside] = whole;
  return (outside.sum() + inside.count * (1 - inside.mean)) / (outside.count + inside.count);
}

}  // namespace regionkit::foreground
