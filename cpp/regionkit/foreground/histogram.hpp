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

struct Histogram {
  simd::Range range;  // of the stored values
  simd::Scale scale;
  Quadrants<Moments> quadrants;
  PerClass<Moments> whole;
  PerClass<Positives> positives;

  Counts counts(int threshold) const {
    const double tp = positives.foreground[threshold], fp = positives.background[threshold];
    return {tp, fp, whole.background.count - fp, whole.foreground.count - tp};
  }
};

// `pred` has the truth's shape. Throws std::invalid_argument for NaN and for values out of range.
Histogram histogram(SoftPixels pred, const Truth& truth, Normalization how);

}  // namespace regionkit::foreground
