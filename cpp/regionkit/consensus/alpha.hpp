// Krippendorff's alpha for nominal values. In a unit, each viewer gives a label, or "missed".
// With n values in all, n_c of them c, and m viewers in a unit, of whom k give c:
//   alpha = 1 - (n - 1) * [sum over units and c of k (m - k) / (m - 1)] / [sum of n_c (n - n_c)]
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "regionkit/consensus/crowd.hpp"

namespace regionkit::consensus {

struct ClassAgreement {
  std::int32_t label;
  double alpha;  // of this label against all other values
  std::int64_t boxes;
  double confirmed, relabelled, missed;  // shares of what the other viewers did with these boxes
};

struct Confusion {
  std::int32_t label, other;
  std::int64_t count;  // of pairs of people who gave these two labels in one unit
};

// Counts the values of images that have two viewers or more. `none` is a label like any other.
class AlphaTally {
 public:
  explicit AlphaTally(std::int32_t label_count) : labels_(label_count + 1) {}

  // Returns the image's own alpha. List k holds the positions of one unit's annotations, or none.
  double add_image(std::span<const Annotation> annotations, const Lists<std::int32_t>& units,
                   std::int64_t viewers);

  // NaN without any image.
  double alpha() const;
  // Both in order of labels.
  std::vector<ClassAgreement> classes() const;
  std::vector<Confusion> confusions() const;

 private:
  struct Label {
    std::int64_t in_unit, in_image, boxes;
    std::int64_t confirmed, relabelled, missed;  // pairs of a box and another viewer
    double disagreement;
  };

  Label& label(std::int32_t code) { return labels_[code - none]; }
  // Returns the number of ordered pairs of viewers who disagree.
  std::int64_t add_unit(std::span<const Annotation> annotations, std::span<const std::int32_t> unit,
                        std::int64_t viewers, double weight);

  std::vector<Label> labels_;
  std::vector<std::int32_t> given_;  // the labels in the current unit
  std::map<std::pair<std::int32_t, std::int32_t>, std::int64_t> confusions_;
  double values_ = 0, disagreement_ = 0;
};

}  // namespace regionkit::consensus
