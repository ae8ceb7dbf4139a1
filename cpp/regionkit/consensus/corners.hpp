// Corner clustering. Ward's tree cuts the upper-left corners into k clusters, and separately the
// lower-right corners; boxes that share both clusters form a group. k is the least that maximises
// the sum over groups of (size - 1) x mean pairwise IoU.
// Time is quadratic in the number of boxes, and memory linear.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "regionkit/consensus/crowd.hpp"
#include "regionkit/consensus/ward.hpp"

namespace regionkit::consensus {

// Its buffers serve many small problems in turn.
class CornerClustering {
 public:
  // Names each annotation's group by the position of one of its members.
  std::span<const std::int32_t> operator()(std::span<const Annotation> annotations);

 private:
  struct Group {
    std::array<std::int32_t, 2> clusters;  // of its upper-left and its lower-right corners
    std::int32_t first, last, size;        // its members are linked by `next_`
    double overlaps;                       // the sum of IoU over their pairs
  };

  void merge_clusters(std::span<const Annotation> annotations, int corner, Merge merge);
  void join(std::span<const Annotation> annotations, Group& group, const Group& other);

  std::array<WardTree, 2> trees_;
  std::vector<Group> groups_;
  std::vector<Merge> joins_;
  std::vector<std::int32_t> next_, waiting_, names_;
  double score_ = 0;
};

}  // namespace regionkit::consensus
