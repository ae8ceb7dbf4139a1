#include <pybind11/native_enum.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <functional>
#include <limits>

#include "bindings/bindings.hpp"
#include "bindings/signals.hpp"
#include "regionkit/consensus/aggregate.hpp"
#include "regionkit/consensus/matching.hpp"

namespace regionkit::bindings {

namespace {

using namespace consensus;
using Codes = Array<std::int32_t>;

std::span<const Box<double>> box_column(const Array<double>& boxes) {
  const auto column = box_span(boxes);
  check_input(std::ssize(column) < std::numeric_limits<std::int32_t>::max(), "too many boxes");
  return column;
}

std::span<const std::int32_t> code_column(const Codes& codes, std::size_t size, std::int32_t least,
                                          std::int32_t count) {
  require(std::size_t(codes.size()) == size, "columns must have one length");
  const std::span column(codes.data(), size);
  bool in_range = true;
  for (const std::int32_t code : column) in_range &= (code >= least) & (code < count);
  require(in_range, "a code is out of range");
  return column;
}

// One array for each of the items' fields.
template <class Items, class Item, class... Fields>
py::tuple columns(const Items& items, Fields Item::*... fields) {
  const auto column = [&]<class Field>(Field Item::* field) {
    Array<Field> array(std::ssize(items));
    Field* out = array.mutable_data();
    for (const Item& item : items) *out++ = item.*field;
    return array;
  };
  return py::make_tuple(column(fields)...);
}

// The kept or the dropped groups, in the order of the fields of Python's Groups.
py::object group_columns(const Consensus& result, bool kept) {
  std::vector<std::reference_wrapper<const Verdict>> verdicts;
  std::vector<Box<double>> boxes;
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
              &Dispute::dropped),
      left_out, result.group_of_row.size() - left_out - votes);
}

py::tuple aggregate_columns(const Array<double>& boxes, const Array<double>& rotated,
                            const Codes& images, const Codes& people, const Codes& labels,
                            const Codes& seen_images, const Codes& seen_people,
                            const py::object& image_names, std::int32_t person_count,
                            std::int32_t label_count, Grouping grouping, double min_iou,
                            bool per_class, Fusion fusion, std::optional<double> min_support) {
  const auto image_count = static_cast<std::int32_t>(py::len(image_names));
  const std::size_t rows = box_column(boxes).size(), viewings = seen_images.size();
  require(person_count > 0 || rows == 0 ||
              (grouping == Grouping::corners && fusion != Fusion::weighted),
          "this method needs annotators");
  require(min_iou >= 0 && min_iou <= 1, "min_iou is out of range");
  require(rotated.size() == 0 || std::size_t(rotated.size()) == 8 * rows,
          "columns must have one length");
  const Crowd crowd{
      box_column(boxes),
      {reinterpret_cast<const Quadrilateral*>(rotated.data()), std::size_t(rotated.size()) / 8},
      code_column(images, rows, 0, image_count),
      code_column(people, person_count ? rows : 0, 0, person_count),
      code_column(labels, label_count ? rows : 0, none, label_count),
      code_column(seen_images, viewings, 0, image_count),
      code_column(seen_people, viewings, 0, person_count),
      image_count,
      person_count,
      label_count};
  Pacer pacer = signal_pacer();
  const Method method{{grouping, min_iou, per_class}, fusion, min_support};
  try {
    return as_columns(without_gil([&] { return aggregate(crowd, method, pacer); }));
  } catch (const TooManyOverlaps& error) {
    const py::str message("image {}: {}, which is the limit. Are the image ids right?");
    throw std::invalid_argument(message.format(image_names[py::int_(error.image)], error.what()));
  }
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
  module.def("match", match_columns);
}

}  // namespace regionkit::bindings
