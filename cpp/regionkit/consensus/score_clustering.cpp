#include "regionkit/consensus/score_clustering.hpp"

#include <algorithm>
#include <iterator>

namespace regionkit::consensus {
namespace {

// As `iou`, for boxes with an area. It has no branch, since overlaps are hard to predict.
double overlap_of(const Box<double>& a, const Box<double>& b) {
  const double left = std::max(a.x1, b.x1), top = std::max(a.y1, b.y1);
  const double shared =
      (std::max(std::min(a.x2, b.x2), left) - left) * (std::max(std::min(a.y2, b.y2), top) - top);
  return shared / (a.area() + b.area() - shared);
}

Box<double> moved_towards(const Box<double>& a, const Box<double>& b, double share) {
  return {a.x1 + (b.x1 - a.x1) * share, a.y1 + (b.y1 - a.y1) * share, a.x2 + (b.x2 - a.x2) * share,
          a.y2 + (b.y2 - a.y2) * share};
}

}  // namespace

std::span<const Cluster> ScoreClustering::operator()(std::span<const Detection> detections) {
  clusters_.clear();
  clusters_.reserve(detections.size());
  anchors_.reserve(detections.size());
  next_.assign(detections.size(), -1);
  std::int32_t position = 0;
  for_each_label(detections, [&](std::span<const Detection> alike) {
    anchors_.clear();
    grid_.reset(alike);
    const std::size_t first_cluster = clusters_.size();
    for (const Detection& detection : alike) add(detection, position++, first_cluster);
  });
  return clusters_;
}

void ScoreClustering::add(const Detection& detection, std::int32_t position,
                          std::size_t first_cluster) {
  const Box<double> box = detection.box;
  std::int32_t best = -1;
  double best_overlap = min_iou_;
  std::size_t compared = 1;
  grid_.for_each_near(box, [&](std::int32_t id) {
    const double overlap = overlap_of(anchors_[id], box);
    if (overlap >= best_overlap && (overlap > best_overlap || id < best)) {
      best = id, best_overlap = overlap;
    }
    ++compared;
  });
  pacer_.did(compared);
  if (best < 0) {
    grid_.place(static_cast<std::int32_t>(anchors_.size()), box);
    anchors_.push_back(box);
    clusters_.push_back({box, detection.score, detection.score, position, position, 1});
    return;
  }
  Cluster& cluster = clusters_[first_cluster + best];
  const double weight = detection.score * (anchor_ == Anchor::leader ? best_overlap : 1);
  cluster.weight += weight;
  cluster.score_sum += detection.score;
  cluster.last = next_[cluster.last] = position;
  ++cluster.size;
  // Members that all score zero count alike.
  const double share = cluster.weight > 0 ? weight / cluster.weight : 1.0 / cluster.size;
  cluster.box = moved_towards(cluster.box, box, share);
  if (anchor_ == Anchor::mean) grid_.place(best, anchors_[best] = cluster.box);
}

}  // namespace regionkit::consensus
