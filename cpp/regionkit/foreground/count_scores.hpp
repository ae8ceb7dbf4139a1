// Scores that depend only on how many pixels are of each of four kinds.
// A ratio of nothing is 0, unless CountOptions says otherwise.
#pragma once

#include <span>

namespace regionkit::foreground {

constexpr double eps = 0x1p-52;

struct Counts {
  double tp, fp, tn, fn;
};

enum class CountScore {
  e,
  f,
  precision,
  recall,
  iou,
  dice,
  specificity,
  fpr,
  accuracy,
  ber,
  kappa
};

struct CountOptions {
  double beta_squared;     // F's weight on recall
  bool e_over_all_pixels;  // E divides by N as its paper does, not by N - 1 as its code does
  double empty_overlap;    // IoU and Dice of two empty maps
};

// Writes one score for each of the counts.
//
// E-measure (Fan et al., IJCAI 2018) is the mean of (1 + 2ab / (a^2 + b^2))^2 / 4, where a and b
// are a pixel's values in the two binary maps, less each map's mean.
void score_counts(CountScore score, std::span<const Counts> counts, CountOptions options,
                  double* scores);

}  // namespace regionkit::foreground
