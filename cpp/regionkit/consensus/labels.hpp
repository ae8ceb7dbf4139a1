// Learns how reliable each person's labels are, without any truth, and elects each group's label.
// With probability `reliability` a person knows the label; otherwise they guess one, as often as
// the crowd uses it. This is Dawid and Skene's model (1979) with one parameter for each person.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "regionkit/consensus/annotator_model.hpp"
#include "regionkit/consensus/grouping.hpp"

namespace regionkit::consensus {

struct LabelVote {
  std::int32_t label;
  double share;      // of the labelled votes, those for `label`
  double agreement;  // the share of pairs of votes that do not conflict, weighed by reliability
};

struct Labelling {
  std::vector<LabelVote> votes;    // for each group
  std::vector<double> accuracies;  // each person's expected share of right labels, or NaN
};

// A label that most of an image's viewers gave always wins. Otherwise the likeliest one does, and
// between equals that of the more precise people. `viewer_counts` counts each image's viewers.
Labelling elect_labels(const Crowd& crowd, const Groups& groups,
                       std::span<const std::int32_t> viewer_counts,
                       std::span<const AnnotatorModel> models, Pacer& pacer);

}  // namespace regionkit::consensus
