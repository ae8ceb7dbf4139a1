// Decides which boxes show one object. Each image is split into clusters of overlapping boxes,
// which keeps every problem tiny, and each cluster is then split into groups.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <vector>

#include "regionkit/base/pacer.hpp"
#include "regionkit/consensus/crowd.hpp"

namespace regionkit::consensus {

enum class Grouping { corners, overlap };

struct Linking {
  Grouping grouping;
  double min_iou;  // boxes can show one object only if their IoU is above this
  bool per_class;  // ... and, if this is set, only if they have one label
};

struct Groups {
  Lists<Annotation> votes;           // for each group, one annotation from each of its people
  std::vector<std::int32_t> images;  // of each group, ascending
  std::vector<std::int32_t> of_row;  // `none` for a box without area
};

inline constexpr std::int32_t max_cluster = 20'000;
inline std::length_error cluster_too_large() {
  return std::length_error("more than 20,000 boxes overlap in one cluster");
}

struct TooManyOverlaps : std::length_error {
  TooManyOverlaps(const std::length_error& cause, std::int32_t where)
      : std::length_error(cause), image(where) {}
  std::int32_t image;
};

// Grouping by overlap needs people.
Groups find_groups(const Crowd& crowd, const CrowdIndex& index, const Linking& linking,
                   Pacer& pacer);

}  // namespace regionkit::consensus
