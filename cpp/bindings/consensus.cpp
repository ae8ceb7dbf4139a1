#include <pybind11/stl.h>

#include <algorithm>
#include <limits>

#include "bindings/bindings.hpp"
#include "bindings/signals.hpp"
#include "regionkit/consensus/aggregate.hpp"
#include "regionkit/consensus/matching.hpp"

namespace regionkit::bindings {

void bind_tables(py::module_ module);

namespace {

using namespace consensus;
using Codes = Array<std::int32_t>;

std::span<const Box<double>> box_column(const Array<double>& boxes) {
  require(boxes.ndim() == 2 && boxes.shape(1) == 4, "boxes must have shape (N, 4)");
  require(boxes.shape(0) < std::numeric_limits<std::int32_t>::max(), "too many boxes");
  return {reinterpret_cast<const Box<double>*>(boxes.data()), std::size_t(boxes.shape(0))};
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

// One field of each item, as an array.
template <class Item, class Field>
auto column(const std::vector<Item>& items, Field field) {
  Array<std::remove_cvref_t<std::invoke_result_t<Field, const Item&>>> array(std::ssize(items));
  std::transform(items.begin(), items.end(), array.mutable_data(),
                 [&](const Item& item) { return std::invoke(field, item); });
  return array;
}

py::dict as_columns(Consensus&& result) {
  using namespace py::literals;
  const auto& [boxes, images, verdicts, group_of_row, viewers, habits, records] = result;
  std::vector<Box<double>> biases;
  for (const auto& [bias, weight, evidence] : habits) {
    biases.push_back({bias[0], bias[1], bias[2], bias[3]});
  }
  const py::ssize_t groups = std::ssize(boxes), rows = std::ssize(group_of_row);
  return py::dict(
      "boxes"_a = to_array<double>(std::move(result.boxes), {groups, 4}),
      "images"_a = column(images, std::identity()), "labels"_a = column(verdicts, &Verdict::label),
      "support"_a = column(verdicts, &Verdict::support),
      "votes"_a = column(verdicts, &Verdict::votes),
      "agreement"_a = column(verdicts, &Verdict::agreement),
      "confidence"_a = column(verdicts, &Verdict::confidence),
      "label_share"_a = column(verdicts, &Verdict::label_share),
      "kept"_a = column(verdicts, &Verdict::kept),
      "group"_a = to_array<std::int32_t>(std::move(result.group_of_row), {rows}),
      "viewers"_a = column(viewers, std::identity()),
      "bias"_a = to_array<double>(std::move(biases), {std::ssize(habits), 4}),
      "variance"_a = column(habits, &Habit::variance),
      "evidence"_a = column(habits, &Habit::evidence), "seen"_a = column(records, &Record::images),
      "matched"_a = column(records, &Record::matched),
      "missed"_a = column(records, &Record::missed), "extra"_a = column(records, &Record::extra));
}

py::dict aggregate_columns(const Array<double>& boxes, const Codes& images, const Codes& people,
                           const Codes& labels, const Codes& seen_images, const Codes& seen_people,
                           const py::object& image_names, std::int32_t person_count,
                           std::int32_t label_count, Grouping grouping, Fusion fusion,
                           std::optional<double> min_support) {
  const auto image_count = static_cast<std::int32_t>(py::len(image_names));
  const std::size_t rows = box_column(boxes).size(), viewings = seen_images.size();
  require(person_count > 0 || rows == 0 ||
              (grouping == Grouping::corners && fusion != Fusion::weighted),
          "this method needs annotators");
  const Crowd crowd{box_column(boxes),
                    code_column(images, rows, 0, image_count),
                    code_column(people, person_count ? rows : 0, 0, person_count),
                    code_column(labels, label_count ? rows : 0, none, label_count),
                    code_column(seen_images, viewings, 0, image_count),
                    code_column(seen_people, viewings, 0, person_count),
                    image_count,
                    person_count,
                    label_count};
  Pacer pacer = signal_pacer();
  try {
    return as_columns(
        without_gil([&] { return aggregate(crowd, {grouping, fusion, min_support}, pacer); }));
  } catch (const Overcrowded& error) {
    throw py::value_error(py::str("image {}: {}, which is the limit. Are the image ids right?")
                              .format(image_names[py::int_(error.image)], error.what()));
  }
}

py::tuple match_columns(const Array<double>& boxes, const Codes& images, std::int32_t image_count,
                        std::int32_t first_truth) {
  Crowd both{};
  both.boxes = box_column(boxes);
  both.images = code_column(images, both.boxes.size(), 0, both.image_count = image_count);
  const auto matches = without_gil([&] { return match_boxes(both, first_truth); });
  return py::make_tuple(column(matches, &Match::pred), column(matches, &Match::truth),
                        column(matches, &Match::iou));
}

}  // namespace

void bind_consensus(py::module_ module) {
  py::enum_<Grouping>(module, "Grouping")
      .value("corners", Grouping::corners)
      .value("overlap", Grouping::overlap);
  py::enum_<Fusion>(module, "Fusion")
      .value("mean", Fusion::mean)
      .value("median", Fusion::median)
      .value("weighted", Fusion::weighted);
  module.def("aggregate", aggregate_columns, exact("boxes"), exact("images"), exact("people"),
             exact("labels"), exact("seen_images"), exact("seen_people"), py::arg("image_names"),
             py::arg("person_count"), py::arg("label_count"), py::arg("grouping"),
             py::arg("fusion"), py::arg("min_support"));
  module.def("match", match_columns, exact("boxes"), exact("images"), py::arg("image_count"),
             py::arg("first_truth"));
  bind_tables(module);
}

}  // namespace regionkit::bindings
