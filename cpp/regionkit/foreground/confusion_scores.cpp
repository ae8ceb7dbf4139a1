#include "regionkit/foreground/confusion_scores.hpp"

#include <algorithm>
#include <map>

namespace regionkit::foreground {
namespace {

double ratio(double part, double whole, double if_empty = 0) {
  return whole == 0 ? if_empty : part / whole;
}
double pixels(Counts c) { return c.tp + c.fp + c.tn + c.fn; }
double precision(Counts c, Options) { return ratio(c.tp, c.tp + c.fp); }
double recall(Counts c, Options) { return ratio(c.tp, c.tp + c.fn); }
double specificity(Counts c, Options) { return ratio(c.tn, c.tn + c.fp); }
double fpr(Counts c, Options) { return ratio(c.fp, c.tn + c.fp); }
double accuracy(Counts c, Options) { return ratio(c.tp + c.tn, pixels(c)); }
double ber(Counts c, Options o) { return 1 - (recall(c, o) + specificity(c, o)) / 2; }
double iou(Counts c, Options o) { return ratio(c.tp, c.tp + c.fp + c.fn, o.empty_overlap); }
double dice(Counts c, Options o) { return iou({2 * c.tp, c.fp, c.tn, c.fn}, o); }

double f_measure(Counts c, Options o) {
  const double hits = (1 + o.beta_squared) * c.tp;
  return ratio(hits, hits + o.beta_squared * c.fn + c.fp);
}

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

double e_measure(Counts c, Options o) {
  return enhanced_sum(c) / std::max(pixels(c) - (o.e_over_all_pixels ? 0 : 1), 1.0);
}

// Cohen's (observed - chance) / (1 - chance), multiplied out.
double kappa(Counts c, Options) {
  return ratio(2 * (c.tp * c.tn - c.fp * c.fn),
               (c.tp + c.fp) * (c.fp + c.tn) + (c.tp + c.fn) * (c.fn + c.tn));
}

// A loop for each formula, so that the compiler can inline and vectorise it.
template <auto formula>
void each(std::span<const Counts> counts, Options options, double* scores) {
  for (const Counts& c : counts) *scores++ = formula(c, options);
}

const std::map<std::string_view, decltype(&each<iou>)> formulas = {
    {"e", each<e_measure>},
    {"f", each<f_measure>},
    {"precision", each<precision>},
    {"recall", each<recall>},
    {"iou", each<iou>},
    {"dice", each<dice>},
    {"specificity", each<specificity>},
    {"fpr", each<fpr>},
    {"accuracy", each<accuracy>},
    {"ber", each<ber>},
    {"kappa", each<kappa>}};

}  // namespace

void confusion_scores(std::string_view name, std::span<const Counts> counts, Options options,
                      double* scores) {
  formulas.at(name)(counts, options, scores);
}

}  // namespace regionkit::foreground
