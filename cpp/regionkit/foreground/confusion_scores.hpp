// Scores that depend only on a binary confusion matrix. 0 / 0 is 0, except for `empty_overlap`.
//
// E-measure (Fan et al., IJCAI 2018) is the mean of (1 + 2ab / (a^2 + b^2))^2 / 4, where a and b
// are a pixel's values in the two binary maps, less each map's mean.
#pragma once

#include <span>
#include <string_view>

namespace regionkit::foreground {

constexpr double eps = 0x1p-52;

struct Counts {
  double tp, fp, tn, fn;
};

struct Options {
  double beta_squared;     // F's weight on recall
  bool e_over_all_pixels;  // E divides by N as its paper does, not by N - 1 as its code does
  double empty_overlap;    // IoU and Dice of two empty maps
};

// Writes the named score of each of the counts. Throws std::out_of_range for an unknown name.
void confusion_scores(std::string_view name, std::span<const Counts> counts, Options options,
                      double* scores);

}  // namespace regionkit::foreground
