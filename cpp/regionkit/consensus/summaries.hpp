// What a labelling lead asks next: who can be trusted, and which images to look at.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "regionkit/consensus/voting.hpp"

namespace regionkit::consensus {

// Figures that would need a comparison with someone else are NaN if there was none.
struct AnnotatorScore {
  std::int32_t person;
  double score;      // F1, times the IoU to expect from noise and bias, times label accuracy
  double precision;  // 1 / the standard deviation of an edge, in object sizes
  double label_accuracy;
  double bias_x1, bias_y1, bias_x2, bias_y2;
  std::int32_t images, matched, missed, extra;
};

struct Dispute {
  std::int32_t image;
  // The share of one viewer's boxes that another lacks. A box that both drew counts as 1 - IoU,
  // or as 1 if their labels conflict.
  double dispute;
  std::int32_t viewers, kept, dropped, close_calls;
};

// Best first.
std::vector<AnnotatorScore> rank_people(std::span<const AnnotatorModel> models,
                                        std::span<const Record> records,
                                        std::span<const double> label_accuracies);

// Most disputed first; between equals, those with more groups. With `is_scored`, a group
// counts as much as its confidence.
std::vector<Dispute> rank_images(std::span<const std::int32_t> viewer_counts,
                                 std::span<const Verdict> verdicts, bool is_scored = false);

}  // namespace regionkit::consensus
