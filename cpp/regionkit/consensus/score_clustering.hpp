// Takes detections best first. Each joins the cluster that it overlaps most, if their IoU is above
// a threshold, or else starts one. A cluster's box is a weighted mean of its members' corners.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "regionkit/base/pacer.hpp"
#include "regionkit/consensus/detection.hpp"

namespace regionkit::consensus {

// What stands for a cluster when a detection is compared with it.
enum class Anchor {
  // Its box so far; members weigh as their scores. Weighted boxes fusion (Solovyev et al., 2021).
  mean,
  // Its best member; members weigh as their scores times their IoU with that. Non-maximum weighted
  // (Zhou et al., 2017). The best members are what non-maximum suppression keeps.
  leader,
};

struct Cluster {
  Box<double> box;
  double weight, score_sum;
  std::int32_t leader, last, size;  // members are positions among the detections
};

// Weighted boxes fusion's score: the mean, less a share for each model too few.
inline double fused_score(const Cluster& cluster, std::int32_t models, double total_weight) {
  return cluster.score_sum / cluster.size * std::min(models, cluster.size) / total_weight;
}

// Its buffers serve many small problems in turn.
class ScoreClustering {
 public:
  ScoreClustering(Anchor anchor, double min_iou, Pacer& pacer)
      : anchor_(anchor), min_iou_(min_iou), pacer_(pacer) {}

  // The detections are sorted by label, and then best first. Labels never share a cluster.
  std::span<const Cluster> operator()(std::span<const Detection> detections);

  // Calls visit(position) for each member, best first.
  template <class Visit>
  void for_each_member(const Cluster& cluster, Visit visit) const {
    for (std::int32_t at = cluster.leader; at >= 0; at = next_[at]) visit(at);
  }

 private:
  void add(const Detection& detection, std::int32_t position, std::size_t first_cluster);

  Anchor anchor_;
  double min_iou_;
  Pacer& pacer_;
  std::vector<Cluster> clusters_;
  std::vector<std::int32_t> next_;
  std::vector<Box<double>> anchors_;  // of the current label's clusters
  BoxGrid grid_;
};

}  // namespace regionkit::consensus
