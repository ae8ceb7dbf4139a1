#include "regionkit/consensus/ensemble.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>
#include <utility>

#include "regionkit/consensus/crowd.hpp"

namespace regionkit::consensus {
namespace {

// A fraction of the image's size may stray past 1, but a coordinate past this is in pixels.
constexpr double largest_fraction = 4;

constexpr auto is_better = [](const Detection& a, const Detection& b) {
  return a.score != b.score ? a.score > b.score : a.row > b.row;
};

std::span<const Detection> sorted_by_label(std::span<Detection> detections) {
  std::sort(detections.begin(), detections.end(), [](const Detection& a, const Detection& b) {
    return a.label != b.label ? a.label < b.label : is_better(a, b);
  });
  return detections;
}

template <class Score>
std::vector<Detection> merged(std::span<Detection> detections, ScoreClustering& clustering,
                              Score score_of) {
  std::vector<Detection> results;
  results.reserve(detections.size());
  for (const Cluster& cluster : clustering(sorted_by_label(detections))) {
    Detection& result = results.emplace_back(detections[cluster.leader]);
    result.box = cluster.box, result.score = score_of(cluster);
  }
  std::sort(results.begin(), results.end(), is_better);
  return results;
}

}  // namespace

void tidy_detections(std::vector<Detection>& detections) {
  double largest = 0;
  for (Detection& detection : detections) {
    detection.box = upright(detection.box);
    largest = std::max({largest, detection.box.x2, detection.box.y2});
  }
  if (largest <= largest_fraction) {
    for (Detection& detection : detections) {
      Box<double>& box = detection.box;
      for (double* edge : {&box.x1, &box.y1, &box.x2, &box.y2}) *edge = std::clamp(*edge, 0.0, 1.0);
    }
  }
  std::erase_if(detections, [](const Detection& detection) { return !has_area(detection.box); });
}

std::vector<Detection> weighted_boxes_fusion(std::span<Detection> detections,
                                             std::span<const double> weights, double min_iou,
                                             Confidence confidence, Pacer& pacer) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const double heaviest = std::accumulate(weights.begin(), weights.end(), 0.0,
                                          [](double a, double b) { return std::max(a, b); });
  ScoreClustering clustering(Anchor::mean, min_iou, pacer);
  std::vector<std::int32_t> last_leader(weights.size(), none);
  return merged(detections, clustering, [&](const Cluster& cluster) {
    if (confidence == Confidence::avg) {
      return fused_score(cluster, static_cast<std::int32_t>(weights.size()), total);
    }
    if (confidence == Confidence::overflowing_avg) return cluster.score_sum / total;
    if (confidence == Confidence::max) return detections[cluster.leader].score / heaviest;
    double of_boxes = 0, of_models = 0;
    clustering.for_each_member(cluster, [&](std::int32_t member) {
      const std::int32_t model = detections[member].model;
      of_boxes += weights[model];
      if (std::exchange(last_leader[model], cluster.leader) != cluster.leader) {
        of_models += weights[model];
      }
    });
    if (of_boxes == 0) return 0.0;
    return confidence == Confidence::box_and_model_avg
               ? cluster.score_sum / of_boxes * of_models / total
               : cluster.score_sum / (of_boxes + total - of_models);
  });
}

std::vector<Detection> non_maximum_weighted(std::span<Detection> detections, double min_iou,
                                            Pacer& pacer) {
  ScoreClustering clustering(Anchor::leader, min_iou, pacer);
  return merged(detections, clustering,
                [&](const Cluster& cluster) { return detections[cluster.leader].score; });
}

std::vector<Detection> nms(std::span<Detection> detections, double min_iou, Pacer& pacer) {
  ScoreClustering clustering(Anchor::leader, min_iou, pacer);
  std::vector<Detection> survivors;
  for (const Cluster& cluster : clustering(sorted_by_label(detections))) {
    survivors.push_back(detections[cluster.leader]);
  }
  return survivors;
}

std::vector<Detection> soft_nms(std::span<Detection> detections, const Decay& decay, Pacer& pacer) {
  std::vector<Detection> survivors;
  std::vector<double> scores;  // as lowered so far; NaN once chosen
  BoxGrid grid;
  for_each_label(sorted_by_label(detections), [&](std::span<const Detection> alike) {
    // Scores only fall, so an outdated entry goes back in when it comes to the top.
    std::priority_queue<std::pair<double, std::int32_t>> queue;
    scores.clear();
    grid.reset(alike);
    for (std::int32_t id = 0; id < std::ssize(alike); ++id) {
      grid.place(id, alike[id].box);
      queue.emplace(scores.emplace_back(alike[id].score), -id);
    }
    while (!queue.empty() && queue.top().first > decay.min_score) {
      const double queued = queue.top().first;
      const std::int32_t best = -queue.top().second;
      queue.pop();
      if (scores[best] < queued) {
        queue.emplace(scores[best], -best);
        continue;
      }
      survivors.push_back(alike[best]);
      scores[best] = not_a_number;
      grid.for_each_near(alike[best].box, [&](std::int32_t id) {
        pacer.did(1);
        if (!(scores[id] > decay.min_score)) return;
        const double overlap = iou(alike[best].box, alike[id].box);
        if (overlap <= (decay.is_gaussian ? 0 : decay.min_iou)) return;
        scores[id] *= decay.is_gaussian ? std::exp(-overlap * overlap / decay.sigma) : 1 - overlap;
      });
    }
  });
  return survivors;
}

}  // namespace regionkit::consensus
