#include "regionkit/masks/scores.hpp"

#include <cmath>
#include <limits>

namespace regionkit::masks {
namespace {

double ratio(double part, double whole) {
  return whole > 0 ? part / whole : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace

Scores score_people(const Overlaps& overlaps, int void_label, int background) {
  const std::size_t people = overlaps.counted.size() / overlaps.labels.size();
  const auto& rated = overlaps.expected.empty() ? overlaps.counted : overlaps.expected;
  std::vector<std::size_t> classes;
  std::vector<double> judged(people);
  for (std::size_t k = 0; k < overlaps.labels.size(); ++k) {
    if (overlaps.labels[k] == void_label) continue;
    classes.push_back(k);
    for (std::size_t p = 0; p < people; ++p) judged[p] += rated[k * people + p].merged;
  }

  Scores scores;
  const auto add = [&](const std::vector<Overlap>& table, auto measure) {
    for (std::size_t p = 0; p < people; ++p) {
      double sum = 0, known = 0;
      for (const std::size_t k : classes) {
        const double score = measure(table[k * people + p], judged[p]);
        scores.by_label.push_back(score);
        if (overlaps.labels[k] == background || std::isnan(score)) continue;
        sum += score;
        ++known;
      }
      scores.means.push_back(ratio(sum, known));
    }
  };
  add(overlaps.counted,
      [](Overlap one, double) { return ratio(one.agreed, one.drawn + one.merged - one.agreed); });
  add(rated, [](Overlap one, double) { return ratio(one.agreed, one.merged); });
  add(rated,
      [](Overlap one, double all) { return 1 - ratio(one.drawn - one.agreed, all - one.merged); });
  return scores;
}

}  // namespace regionkit::masks
