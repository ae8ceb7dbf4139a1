#include "regionkit/foreground/count_scores.hpp"

#include <algorithm>

namespace regionkit::foreground {
namespace {

double ratio(double part, double whole, double of_nothing = 0) {
  return whole == 0 ? of_nothing : part / whole;
}
double pixels(Counts c) { return c.tp + c.fp + c.tn + c.fn; }
double precision(Counts c) { return ratio(c.tp, c.tp + c.fp); }
double recall(Counts c) { return ratio(c.tp, c.tp + c.fn); }
double specificity(Counts c) { return ratio(c.tn, c.tn + c.fp); }

double enhanced_alignment(double a, double b) {
  const double alignment = 2 * a * b / (a * a + b * b + eps);
  return (1 + alignment) * (1 + alignment) / 4;
}

double enhanced_sum(Counts c) {
  if (c.tp + c.fn == 0) return c.tn;
  if (c.tn + c.fp == 0) return c.tp;
  const double pred = (c.tp + c.fp) / pixels(c), truth = (c.tp + c.fn) / pixels(c);
  return c.tp * enhanced_alignment(1 - pred, 1 - truth) +
         c.fp * enhanced_alignment(1 - pred, -truth) + c.fn * enhanced_alignment(-pred, 1 - truth) +
         c.tn * enhanced_alignment(-pred, -truth);
}

// Cohen's (observed - chance) / (1 - chance), multiplied out.
double kappa(Counts c) {
  return ratio(2 * (c.tp * c.tn - c.fp * c.fn),
               (c.tp + c.fp) * (c.fp + c.tn) + (c.tp + c.fn) * (c.fn + c.tn));
}

}  // namespace

void score_counts(CountScore score, std::span<const Counts> counts, CountOptions options,
                  double* scores) {
  const auto each = [&](auto formula) {
    for (const Counts& c : counts) *scores++ = formula(c);
  };
  const double weight = options.beta_squared, left_out = options.e_over_all_pixels ? 0 : 1;
  switch (score) {
    case CountScore::e:
      return each([=](Counts c) { return enhanced_sum(c) / std::max(pixels(c) - left_out, 1.0); });
    case CountScore::f:
      return each([=](Counts c) {
        return ratio((1 + weight) * c.tp, (1 + weight) * c.tp + weight * c.fn + c.fp);
      });
    case CountScore::precision:
      return each(precision);
    case CountScore::recall:
      return each(recall);
    case CountScore::iou:
      return each([=](Counts c) { return ratio(c.tp, c.tp + c.fp + c.fn, options.empty_overlap); });
    case CountScore::dice:
      return each(
          [=](Counts c) { return ratio(2 * c.tp, 2 * c.tp + c.fp + c.fn, options.empty_overlap); });
    case CountScore::specificity:
      return each(specificity);
    case CountScore::fpr:
      return each([](Counts c) { return ratio(c.fp, c.tn + c.fp); });
    case CountScore::accuracy:
      return each([](Counts c) { return ratio(c.tp + c.tn, pixels(c)); });
    case CountScore::ber:
      return each([](Counts c) { return 1 - (recall(c) + specificity(c)) / 2; });
    case CountScore::kappa:
      return each(kappa);
  }
}

}  // namespace regionkit::foreground
