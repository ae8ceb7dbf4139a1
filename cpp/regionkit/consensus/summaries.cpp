#include "regionkit/consensus/summaries.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace regionkit::consensus {

std::vector<AnnotatorScore> rank_people(std::span<const AnnotatorModel> models,
                                        std::span<const Record> records,
                                        std::span<const double> label_accuracies) {
  std::vector<AnnotatorScore> scores;
  for (std::int32_t person = 0; person < std::ssize(models); ++person) {
    const auto& [bias, weight, comparisons] = models[person];
    const auto [images, matched, missed, extra] = records[person];
    // An edge that is off by e of the size costs about e of IoU, and mean |e| is 0.8 of its RMS.
    const Edges squares = 1 / weight + bias * bias;
    double loss = 0;
    for (int edge = 0; edge < 4; ++edge) loss += 0.8 * std::sqrt(squares[edge]);
    const double f1 = 2.0 * matched / (2.0 * matched + missed + extra);
    const double known = comparisons > 0 ? 1 : not_a_number;
    const double accuracy = label_accuracies[person];
    scores.push_back({person, f1 / (1 + loss) * (std::isnan(accuracy) ? 1 : accuracy),
                      known / std::sqrt(models[person].variance()), accuracy, known * bias[0],
                      known * bias[1], known * bias[2], known * bias[3], images, matched, missed,
                      extra});
  }
  std::stable_sort(scores.begin(), scores.end(),
                   [](const AnnotatorScore& a, const AnnotatorScore& b) {
                     return std::fmax(a.score, -1) > std::fmax(b.score, -1);  // NaN comes last
                   });
  return scores;
}

std::vector<Dispute> rank_images(std::span<const std::int32_t> viewer_counts,
                                 std::span<const Verdict> verdicts, bool is_scored) {
  std::vector<Dispute> disputes(viewer_counts.size());
  for (std::int32_t image = 0; image < std::ssize(disputes); ++image) {
    disputes[image] = {image, 0, viewer_counts[image], 0, 0, 0};
  }
  std::vector<double> boxes(disputes.size());
  for (const Verdict& verdict : verdicts) {
    Dispute& image = disputes[verdict.image];
    ++(verdict.kept ? image.kept : image.dropped);
    image.close_calls += verdict.is_close;
    if (image.viewers < 2) continue;
    const double alike = verdict.votes > 1 ? verdict.agreement * verdict.label_agreement : 0;
    const double weight = verdict.votes * (is_scored ? verdict.confidence : 1);
    image.dispute += weight * (1 - alike * (verdict.votes - 1) / (image.viewers - 1));
    boxes[verdict.image] += weight;
  }
  for (Dispute& image : disputes) image.dispute /= std::max(boxes[image.image], 1.0);
  std::stable_sort(disputes.begin(), disputes.end(), [](const Dispute& a, const Dispute& b) {
    return std::pair(a.dispute, a.kept + a.dropped) > std::pair(b.dispute, b.kept + b.dropped);
  });
  return disputes;
}

}  // namespace regionkit::consensus
