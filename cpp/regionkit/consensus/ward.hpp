// Ward's hierarchical clustering of points (Ward, 1963): always merge the two clusters for which
// |A| |B| / (|A| + |B|) x |mean A - mean B|^2 is least; among equals, the earliest pair.
// Time is about quadratic in the number of points, and memory linear.
#pragma once

#include <cstdint>
#include <vector>

namespace regionkit::consensus {

// A cluster is named by its first point, so `kept` is less than `absorbed`.
struct Merge {
  std::int32_t kept, absorbed;
};

// Its buffers serve many small problems in turn.
class WardTree {
 public:
  void add(double x, double y);

  // Merges the points added since the last call, down to one cluster.
  const std::vector<Merge>& build();

 private:
  struct Cluster {
    double x, y, sum_x, sum_y, size;
    // Of merging with the best later cluster. Merges never lower a cost, so a stale one is a bound.
    double cost;
    std::int32_t name, partner;
  };
  static constexpr std::int32_t stale = -1;

  void find_partner(std::size_t at);

  std::vector<Cluster> clusters_;
  std::vector<Merge> merges_;
};

}  // namespace regionkit::consensus
