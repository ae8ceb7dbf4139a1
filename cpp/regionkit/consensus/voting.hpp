// What the crowd says of each group: whether it is an object, and which kind.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "regionkit/consensus/grouping.hpp"
#include "regionkit/consensus/labels.hpp"

namespace regionkit::consensus {

struct Verdict {
  double support;          // the share of the image's viewers who drew it
  double agreement;        // mean pairwise IoU; NaN for a lone box
  double confidence;       // support, with each viewer weighed by their record
  double label_share;      // of the labelled votes, those for `label`
  double label_agreement;  // as in `LabelVote`
  std::int32_t image, label, votes;
  bool kept;
  bool is_close;  // a tie on the box or its label, or one more viewer could reverse `kept`
};

// Boxes count only on images that someone else saw.
struct Record {
  std::int32_t images;
  std::int32_t matched;  // their boxes that someone else drew too, and that were kept
  std::int32_t missed;   // kept boxes that they did not draw
  std::int32_t extra;    // the rest of their boxes
};

// NaN for a lone box.
double mean_pairwise_iou(std::span<const Annotation> annotations);

// The number of viewers of each image. In an anonymous crowd, its largest group stands for them.
std::vector<std::int32_t> count_viewers(const Crowd& crowd, const Groups& groups,
                                        const Lists<std::int32_t>& viewers);

// Keeps the groups that have `min_support`. By default, keeps those with a confidence of a third,
// and those that half of the viewers drew, if that is two people or more; in an anonymous crowd,
// all.
std::vector<Verdict> judge_groups(const Crowd& crowd, const Groups& groups,
                                  const Lists<std::int32_t>& viewers,
                                  std::span<const LabelVote> labels,
                                  std::optional<double> min_support, Pacer& pacer);

std::vector<Record> count_records(const Crowd& crowd, const Groups& groups,
                                  const Lists<std::int32_t>& viewers,
                                  std::span<const Verdict> verdicts);

}  // namespace regionkit::consensus
