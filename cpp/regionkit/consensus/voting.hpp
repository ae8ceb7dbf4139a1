// What the crowd says of each group: whether it is an object, and which kind.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "regionkit/consensus/grouping.hpp"
#include "regionkit/consensus/habits.hpp"

namespace regionkit::consensus {

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

struct Verdict {
  double support;      // the share of the image's viewers who drew it
  double agreement;    // mean pairwise IoU; NaN for a lone box
  double confidence;   // support, with each viewer weighed by their record
  double label_share;  // of the labelled votes, those for `label`
  std::int32_t image, label, votes;
  bool kept;
};

struct Record {
  std::int32_t images, matched, missed, extra;  // matched and missed count kept groups
};

// The number of viewers of each image. In an anonymous crowd, its largest group stands for them.
std::vector<std::int32_t> count_viewers(const Crowd& crowd, const Groups& groups,
                                        const Lists<std::int32_t>& viewers);

// Keeps the groups that have `min_support`. By default, keeps those that half of the viewers drew
// and those with a confidence of a third; in an anonymous crowd, all.
std::vector<Verdict> judge_groups(const Crowd& crowd, const Groups& groups,
                                  const Lists<std::int32_t>& viewers, std::span<const Habit> habits,
                                  std::optional<double> min_support, Pacer& pacer);

std::vector<Record> count_records(const Crowd& crowd, const Groups& groups,
                                  const Lists<std::int32_t>& viewers,
                                  std::span<const Verdict> verdicts);

}  // namespace regionkit::consensus
