// What a soft prediction looks like inside and outside its truth. It gives MAE, S-measure, and
// every count-based score at every threshold, with no further look at the pixels.
#pragma once

#include <array>

#include "regionkit/foreground/count_scores.hpp"
#include "regionkit/foreground/kernels/wide_maps.hpp"
#include "regionkit/foreground/moments.hpp"
#include "regionkit/foreground/truth.hpp"

namespace regionkit::foreground {

// Cut t below 256 takes the pixels of level t and up. The adaptive cut takes values of at least
// min(2 * mean, 1), and nothing of an all-black map. The last two take values above 0.5: before
// any stretch, and after it as PySODMetrics does.
constexpr int levels = 256, adaptive_cut = 256, half_cut = 257, stretched_half_cut = 258;
constexpr int cuts = 259;

// For each cut, the pixels that it takes as foreground.
using Taken = std::array<std::uint32_t, cuts>;

// How stored values become values from 0 to 1.
struct Reading {
  double unit;     // the stored value that means 1
  bool stretch;    // then stretch a map that is not constant by its own minimum and maximum
  bool any_range;  // let a stretched map go beyond 0 to unit
};

struct Tally {
  simd::Range range;  // of the stored values
  simd::Scale scale;
  Quadrants<Moments> quadrants;
  Sides<Moments> whole;
  Sides<Taken> taken;

  Counts counts(int cut) const;

  double mean() const { return (whole.background + whole.foreground).mean; }
  double mean_absolute_error() const;
};

// For T in uint8_t, uint16_t, float and double; pred has the shape of the truth.
// Throws std::invalid_argument for NaN and for values out of range.
template <class T>
Tally tally(const T* pred, const Truth& truth, Reading reading);

}  // namespace regionkit::foreground
