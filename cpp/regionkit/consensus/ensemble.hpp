// Several models' detections on one image, merged by the rules of the ensemble-boxes package.
// Each function sorts `detections`. Between equal scores, the later row comes first.
#pragma once

#include <span>
#include <vector>

#include "regionkit/consensus/score_clustering.hpp"

namespace regionkit::consensus {

// How weighted boxes fusion scores a cluster. `overflowing_avg` counts members beyond the models.
enum class Confidence { avg, max, box_and_model_avg, absent_model_aware_avg, overflowing_avg };

// Puts corners in order, clips fractions to 0..1, and removes the boxes that then have no area.
void tidy_detections(std::vector<Detection>& detections);

// These two return the merged boxes best first, each with its leader's model and row.
std::vector<Detection> weighted_boxes_fusion(std::span<Detection> detections,
                                             std::span<const double> weights, double min_iou,
                                             Confidence confidence, Pacer& pacer);
std::vector<Detection> non_maximum_weighted(std::span<Detection> detections, double min_iou,
                                            Pacer& pacer);

// These two return the survivors as they were given, by label and in the order of their choice.
std::vector<Detection> nms(std::span<Detection> detections, double min_iou, Pacer& pacer);

// Soft-NMS (Bodla et al., 2017): each chosen box lowers its neighbours' scores, by a factor of
// exp(-IoU^2 / sigma), or else of 1 - IoU if that IoU is above `min_iou`.
struct Decay {
  bool is_gaussian;
  double min_iou, sigma;
  double min_score;  // a box survives if its lowered score is above this
};
std::vector<Detection> soft_nms(std::span<Detection> detections, const Decay& decay, Pacer& pacer);

}  // namespace regionkit::consensus
