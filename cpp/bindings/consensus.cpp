#include <pybind11/native_enum.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <functional>

#include "bindings/crowd.hpp"
#include "regionkit/consensus/aggregate.hpp"
#include "regionkit/consensus/matching.hpp"
#include "regionkit/consensus/scored.hpp"

namespace regionkit::bindings {

namespace {

using namespace consensus;

// The kept or the dropped groups, in the order of the fields of Python's Groups.
py::object group_columns(const Consensus& result, bool kept) {
  std::vector<std::reference_wrapper<const Verdict>> verdicts;
  std::vector<Box<double>> boxes;
  const auto count = std::ranges::count(result.verdicts, kept, &Verdict::kept);
  verdicts.reserve(count), boxes.reserve(count);
  std::vector<std::int32_t> renumbered(result.verdicts.size(), none);
  for (std::size_t group = 0; group < renumbered.size(); ++group) {
    if (result.verdicts[group].kept != kept) continue;
    renumbered[group] = static_cast<std::int32_t>(verdicts.size());
    verdicts.push_back(result.verdicts[group]);
    boxes.push_back(result.boxes[group]);
  }
  Codes group_of_row(std::ssize(result.group_of_row));
  std::transform(result.group_of_row.begin(), result.group_of_row.end(),
                 group_of_row.mutable_data(),
                 [&](std::int32_t group) { return group == none ? none : renumbered[group]; });
  return py::make_tuple(to_array<double>(std::move(boxes), {std::ssize(verdicts), 4})) +
         columns(verdicts, &Verdict::image, &Verdict::label, &Verdict::support, &Verdict::votes,
                 &Verdict::agreement, &Verdict::confidence, &Verdict::label_share) +
         py::make_tuple(group_of_row);
}

py::tuple as_columns(const Consensus& result) {
  std::size_t votes = 0;
  for (const Verdict& verdict : result.verdicts) votes += verdict.votes;
  const std::size_t left_out = std::ranges::count(result.group_of_row, none);
  return py::make_tuple(
      group_columns(result, true), group_columns(result, false),
      columns(result.people, &AnnotatorScore::person, &AnnotatorScore::score,
              &AnnotatorScore::precision, &AnnotatorScore::label_accuracy, &AnnotatorScore::bias_x1,
              &AnnotatorScore::bias_y1, &AnnotatorScore::bias_x2, &AnnotatorScore::bias_y2,
              &AnnotatorScore::images, &AnnotatorScore::matched, &AnnotatorScore::missed,
              &AnnotatorScore::extra),
      columns(result.images, &Dispute::image, &Dispute::dispute, &Dispute::viewers, &Dispute::kept,
              &Dispute::dropped, &Dispute::close_calls),
      left_out, result.group_of_row.size() - left_out - votes);
}

py::tuple aggregate_columns(const py::object& source, Grouping grouping, double min_iou,
                            bool per_class, Fusion fusion, std::optional<double> min_support) {
  const Crowd crowd = as_crowd(source);
  require(!crowd.anonymous() || crowd.boxes.empty() ||
              (grouping == Grouping::corners && fusion != Fusion::weighted),
          "this method needs annotators");
  require(min_iou >= 0 && min_iou <= 1, "min_iou is out of range");
  const Method method{{grouping, min_iou, per_class}, fusion, min_support};
  return as_columns(
      run_on_crowd(source, [&](Pacer& pacer) { return aggregate(crowd, method, pacer); }));
}

py::tuple fuse_columns(const py::object& source, const Array<double>& scores,
                       const Array<double>& weights, double min_iou, double min_score,
                       double min_support, double min_confidence) {
  const Crowd crowd = as_crowd(source);
  require(scores.size() == std::ssize(crowd.boxes), "columns must have one length");
  require(weights.size() == std::max(crowd.person_count, 1), "each model needs a weight");
  const Scoring scoring{{scores.data(), crowd.boxes.size()},
                        {weights.data(), std::size_t(weights.size())},
                        min_iou,
                        min_score,
                        min_support,
                        min_confidence};
  return as_columns(
      run_on_crowd(source, [&](Pacer& pacer) { return fuse_scored(crowd, scoring, pacer); }));
}

py::tuple match_columns(const Array<double>& boxes, const Codes& images, std::int32_t image_count,
                        std::int32_t first_truth) {
  Crowd both{};
  both.boxes = box_column(boxes);
  both.images = code_column(images, both.boxes.size(), 0, both.image_count = image_count);
  const auto matches = without_gil([&] { return match_boxes(both, first_truth); });
  return columns(matches, &Match::pred, &Match::truth, &Match::iou);
}

}  // namespace

void bind_consensus(py::module_ module) {
  py::native_enum<Grouping>(module, "Grouping", "enum.Enum")
      .value("corners", Grouping::corners)
      .value("overlap", Grouping::overlap)
      .finalize();
  py::native_enum<Fusion>(module, "Fusion", "enum.Enum")
      .value("mean", Fusion::mean)
      .value("median", Fusion::median)
      .value("weighted", Fusion::weighted)
      .finalize();
  module.def("aggregate", aggregate_columns);
  module.def("fuse_scored", fuse_columns);
  module.def("match", match_columns);
  bind_agreement(module);
  bind_ensemble(module);
}

}  // namespace regionkit::bindings
