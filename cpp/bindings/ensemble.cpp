#include "regionkit/consensus/ensemble.hpp"

#include <cmath>
#include <numeric>

#include "bindings/crowd.hpp"
#include "bindings/model_outputs.hpp"

namespace regionkit::bindings {
namespace {

using namespace consensus;
using Detections = std::vector<Detection>;

void weigh(Detections& detections, std::span<const double> weights, double divisor) {
  for (Detection& detection : detections) {
    detection.score = detection.score * weights[detection.model] / divisor;
  }
}

// The two methods that average boxes skip low scores, and take labels as whole numbers.
void prepare_fusion(Detections& detections, double min_score) {
  std::erase_if(detections, [&](const Detection& d) { return d.score < min_score; });
  for (Detection& detection : detections) {
    check_input(detection.score >= 0, "scores weigh the boxes, so they must not be negative");
    detection.label = std::trunc(detection.label);
  }
}

// Runs merge(pacer), and returns its boxes, scores and labels as arrays of T.
template <class T, class Merge>
py::tuple merged(Detections& detections, Merge merge) {
  Pacer pacer = signal_pacer();
  tidy_detections(detections);
  const Detections results =
      without_gil_if_long(64 * detections.size(), [&] { return merge(pacer); });
  const py::ssize_t count = std::ssize(results);
  Array<T> boxes({count, py::ssize_t{4}}), scores(count), labels(count);
  T *edge = boxes.mutable_data(), *score = scores.mutable_data(), *label = labels.mutable_data();
  for (const Detection& result : results) {
    const Box<double>& box = result.box;
    for (const double value : {box.x1, box.y1, box.x2, box.y2}) *edge++ = static_cast<T>(value);
    *score++ = static_cast<T>(result.score);
    *label++ = static_cast<T>(result.label);
  }
  return py::make_tuple(boxes, scores, labels);
}

py::tuple fuse(const py::sequence& boxes, const py::sequence& scores, const py::sequence& labels,
               const py::object& model_weights, double min_iou, double min_score, int confidence) {
  Detections detections = read_detections(boxes, scores, labels);
  const std::vector<double> weights = read_weights(model_weights, boxes.size());
  prepare_fusion(detections, min_score);
  weigh(detections, weights, 1);
  return merged<double>(detections, [&](Pacer& pacer) {
    return weighted_boxes_fusion(detections, weights, min_iou, Confidence{confidence}, pacer);
  });
}

py::tuple weigh_around_maxima(const py::sequence& boxes, const py::sequence& scores,
                              const py::sequence& labels, const py::object& model_weights,
                              double min_iou, double min_score) {
  Detections detections = read_detections(boxes, scores, labels);
  const std::vector<double> weights = read_weights(model_weights, boxes.size());
  prepare_fusion(detections, min_score);
  if (!weights.empty()) weigh(detections, weights, std::ranges::max(weights));
  return merged<float>(
      detections, [&](Pacer& pacer) { return non_maximum_weighted(detections, min_iou, pacer); });
}

// `method` is 1 for linear Soft-NMS, 2 for Gaussian and 3 for plain NMS.
py::tuple suppress(const py::sequence& boxes, const py::sequence& scores,
                   const py::sequence& labels, const py::object& model_weights, int method,
                   double min_iou, double sigma, double min_score) {
  Detections detections = read_detections(boxes, scores, labels);
  if (!model_weights.is_none()) {
    const std::vector<double> weights = read_weights(model_weights, boxes.size());
    weigh(detections, weights, std::accumulate(weights.begin(), weights.end(), 0.0));
  }
  return merged<double>(detections, [&](Pacer& pacer) {
    return method == 3 ? nms(detections, min_iou, pacer)
                       : soft_nms(detections, {method == 2, min_iou, sigma, min_score}, pacer);
  });
}

}  // namespace

void bind_ensemble(py::module_ module) {
  module.def("weighted_boxes_fusion", fuse);
  module.def("non_maximum_weighted", weigh_around_maxima);
  module.def("suppress", suppress);
}

}  // namespace regionkit::bindings
