// A soft prediction's histogram and moments over the truth's background and foreground. They give
// MAE, S-measure, and the confusion matrix at every threshold, with no further pass over the
// pixels.
#pragma once

#include <array>
#include <variant>

#include "regionkit/foreground/confusion_scores.hpp"
#include "regionkit/foreground/kernels/wide_maps.hpp"
#include "regionkit/foreground/moments.hpp"
#include "regionkit/foreground/truth.hpp"

namespace regionkit::foreground {

// Threshold t below 256 selects the pixels of level t and up. The adaptive one selects values of at
// least min(2 * mean, 1), and nothing of an all-black map. The last two select values above 0.5:
// before any stretch, and after it as PySODMetrics does.
enum Threshold { adaptive = 256, half, stretched_half };
constexpr int levels = 256, thresholds = stretched_half + 1;

// The number of pixels that each threshold selects.
using Positives = std::array<std::uint32_t, thresholds>;

using SoftPixels =
    std::variant<const std::uint8_t*, const float*, const double*, const std::uint16_t*>;

// How stored values become values from 0 to 1.
struct Normalization {
  double full_scale;  // the stored value that means 1
  bool stretch;       // then stretch a map that is not constant by its own minimum and maximum
  bool any_range;     // let a stretched map go beyond 0 to full_scale
};

// A stored byte as a value from 0 to 1.
inline double scaled(int value, simd::Scale scale) {
  const double start = scale.black / scale.full_scale;
  return (value / scale.full_scale - start) / (scale.white / scale.full_scale - start);
}

struct Histogram {
  simd::Range range;  // of the stored values
  simd::Scale scale;
  double adaptive_from;  // the adaptive threshold: for bytes a stored value, else from 0 to 1
  Quadrants<Moments> quadrants;
  PerClass<Moments> whole;
  PerClass<Positives> positives;

  // For a map of bytes: whether a threshold selects a stored value.
  bool selects(Threshold threshold, int value) const {
    if (threshold == adaptive) return value >= adaptive_from;
    return threshold == half ? 2 * value > scale.full_scale : scaled(value, scale) > 0.5;
  }

  Counts counts(int threshold) const {
    const double tp = positives.foreground[threshold], fp = positives.background[threshold];
    return {tp, fp, whole.background.count - fp, whole.foreground.count - tp};
  }
};

// `pred` has the truth's shape. Throws std::invalid_argument for NaN and for values out of range.
Histogram histogram(SoftPixels pred, const Truth& truth, Normalization how);

// The histogram of a map of `size` pixels that is black background outside `part`, and inside it
// is scaled as `whole` was. It has no quadrants.
Histogram masked_histogram(SoftPixels pred, std::size_t size, const Histogram& whole,
                           const PerClass<std::vector<Span>>& part);

}  // namespace regionkit::foreground
