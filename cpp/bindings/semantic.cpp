#include <pybind11/stl.h>

#include <bit>
#include <optional>

#include "bindings/bindings.hpp"
#include "regionkit/semantic/boundary.hpp"
#include "regionkit/semantic/confusion.hpp"
#include "regionkit/semantic/pairs.hpp"
#include "regionkit/semantic/whole_numbers.hpp"

namespace regionkit::bindings {
namespace {

using namespace semantic;
using Void = std::optional<std::int64_t>;
using Table = std::optional<Array<std::uint16_t>>;

// Colours come as opaque items of 3 or 4 bytes.
std::optional<LabelType> type_of(const py::array& array) {
  using enum LabelType;
  const py::dtype dtype = array.dtype();
  const char kind = dtype.kind();
  const auto bytes = static_cast<std::size_t>(dtype.itemsize());
  if (kind == 'b') return flag;
  if (kind == 'V' && (bytes == 3 || bytes == 4)) return bytes == 3 ? rgb : rgba;
  if ((kind != 'u' && kind != 'i') || dtype.byteorder() == '>') return {};
  constexpr LabelType integers[][2] = {{u8, i8}, {u16, i16}, {u32, i32}, {u64, i64}};
  return integers[std::countr_zero(bytes)][kind == 'i'];
}

Labels labels_of(const py::array& array) {
  const auto type = type_of(array);
  require(type && is_buffer(array), "labels are a buffer of integers, bools or colours");
  return {array.data(), static_cast<std::size_t>(array.size()), *type};
}

std::pair<Labels, Labels> labels_of(const py::array& pred, const py::array& truth) {
  require(pred.size() == truth.size(), "pred and truth have one size");
  return {labels_of(pred), labels_of(truth)};
}

// Two objects as labels, if they need no conversion. At 64x64, asking in Python takes too long.
std::optional<LabelPair> view_in_place(py::handle pred_object, py::handle truth_object) {
  if (!is_plain_array(pred_object) || !is_plain_array(truth_object)) return {};
  const auto pred = py::reinterpret_borrow<py::array>(pred_object);
  const auto truth = py::reinterpret_borrow<py::array>(truth_object);
  const LabelType pred_type = type_of(pred).value_or(LabelType::rgb);
  const LabelType truth_type = type_of(truth).value_or(LabelType::rgb);
  const std::size_t size = truth.size();
  if (std::max(pred_type, truth_type) >= LabelType::rgb || size == 0) return {};
  if (!std::ranges::equal(shape_of(pred), shape_of(truth))) return {};
  return LabelPair{shape_of(truth),
                   {pred.data(), size, pred_type},
                   {truth.data(), size, truth_type},
                   pred.strides(),
                   truth.strides()};
}

Classes classes_of(py::ssize_t count, Void void_value) {
  require(count >= 1 && count < 65000, "the classes fit in 16 bits");
  return {static_cast<std::uint16_t>(count), void_value.has_value(), void_value.value_or(0)};
}

std::uint16_t count_classes(const Array<std::int64_t>& cells) {
  require(cells.ndim() == 2 && cells.shape(0) == cells.shape(1) + 3, "cells is (C + 3, C)");
  return classes_of(cells.shape(1), {}).count;
}

// A table has the code of each value from 0 on, then of the void value, then of any invalid label.
Encoding encoding_of(const Table& table, std::uint16_t classes, Void void_value) {
  if (!table) return {classes_of(classes, void_value)};
  return {classes_of(table->size() - 2, void_value), table->data()};
}

// Whether an axis could be one of classes or of channels, which semantic/class_axis.py checks.
bool may_have_extra_axis(Shape shape, std::ptrdiff_t classes) {
  return std::ranges::count(shape, classes) || shape.size() > 3 ||
         (shape.size() == 3 &&
          shape[2] <= std::max<std::ptrdiff_t>(4, std::min(classes, shape[1] - 1)));
}

// Takes two arrays, or two lists of them. Returns false, with nothing added, if they need
// conversion or hold an invalid label, or with `only_plain_shapes` if they may have an extra axis.
template <bool only_plain_shapes>
bool add_confusion(py::handle pred, py::handle truth, Void void_value, Array<std::int64_t> cells,
                   const Table& pred_table, const Table& truth_table) {
  const std::uint16_t classes = count_classes(cells);
  const Encoding pred_encoding = encoding_of(pred_table, classes, void_value);
  const Encoding truth_encoding = encoding_of(truth_table, classes, void_value);
  const auto add = [&, out = cells.mutable_data()](std::span<const LabelPair> images) {
    const auto is_plain = [&](const LabelPair& x) {
      return !may_have_extra_axis(x.shape, classes);
    };
    if (only_plain_shapes && !std::ranges::all_of(images, is_plain)) return false;
    return without_gil_if_long(pixel_count(images), [&] {
      return count_confusion(images, pred_encoding, truth_encoding, classes, out);
    });
  };
  if (const auto image = view_in_place(pred, truth)) return add({&*image, 1});
  if (!PyList_CheckExact(pred.ptr()) || !PyList_CheckExact(truth.ptr())) return false;

  // The tuples keep the arrays alive, whatever other threads do to the lists.
  const py::tuple preds(py::reinterpret_borrow<py::list>(pred));
  const py::tuple truths(py::reinterpret_borrow<py::list>(truth));
  if (preds.empty() || preds.size() != truths.size()) return false;
  std::vector<LabelPair> images;
  for (std::size_t i = 0; i < preds.size(); ++i) {
    const auto image = view_in_place(preds[i], truths[i]);
    if (!image) return false;
    images.push_back(*image);
  }
  return add(images);
}

Array<std::int64_t> areas(Array<std::int64_t> cells) {
  const py::ssize_t classes = count_classes(cells);
  Array<std::int64_t> result({py::ssize_t{4}, classes});
  sum_areas(cells.data(), classes, result.mutable_data());
  return result;
}

bool ordinary(Array<std::int64_t> cells) { return is_ordinary(cells.data(), count_classes(cells)); }

py::tuple marginal_of(Array<std::int64_t> cells, bool of_truth) {
  const auto [zeros, others, voids] = marginal(cells.data(), count_classes(cells), of_truth);
  return py::make_tuple(zeros, others, voids);
}

template <class Float>
std::optional<Array<std::int16_t>> whole_numbers(const Array<Float>& floats) {
  Array<std::int16_t> whole(shape_of(floats));
  const std::span values(floats.data(), static_cast<std::size_t>(floats.size()));
  std::int16_t* out = whole.mutable_data();
  if (without_gil_if_long(values.size(), [&] { return as_whole_numbers(values, out); }))
    return whole;
  return {};
}

std::vector<double> ious(Array<std::int64_t> cells, Void void_value) {
  return known_ious(cells.data(), count_classes(cells), void_value.value_or(-1));
}

bool add_bands(const py::array& pred, const py::array& truth, std::size_t radius, Void void_value,
               Array<std::int64_t> counts) {
  const auto labels = labels_of(pred, truth);
  require(truth.ndim() == 2 && radius >= 1 && radius <= max_radius, "an image, and a radius");
  require(counts.ndim() == 2 && counts.shape(0) == 2, "counts is (2, C)");
  const Classes classes = classes_of(counts.shape(1), void_value);
  std::int64_t *in_both = counts.mutable_data(0), *in_either = counts.mutable_data(1);
  const std::size_t width = truth.shape(1);
  return without_gil([&] {
    return count_bands(labels.first, labels.second, width, radius, classes, in_both, in_either);
  });
}

Array<std::int64_t> pairs(const py::array& pred, const py::array& truth) {
  const auto labels = labels_of(pred, truth);
  auto found =
      without_gil_if_long(truth.size(), [&] { return count_pairs(labels.first, labels.second); });
  const py::ssize_t count = std::ssize(found);
  return to_array<std::int64_t>(std::move(found), {count, 3});
}

Array<std::uint16_t> relabelled(const py::array& array, Array<std::int64_t> values,
                                Array<std::uint16_t> codes) {
  const Labels labels = labels_of(array);
  require(values.size() == codes.size(), "each value has a code");
  Array<std::uint16_t> result(std::vector(array.shape(), array.shape() + array.ndim()));
  const std::span known(values.data(), static_cast<std::size_t>(values.size()));
  std::uint16_t* out = result.mutable_data();
  without_gil([&] { relabel(labels, known, codes.data(), out); });
  return result;
}

}  // namespace

void bind_semantic(py::module_ module) {
  bind_logits(module);
  module.def("add_confusion", &add_confusion<false>);
  module.def("add_if_plain", &add_confusion<true>);
  module.def("areas", &areas);
  module.def("is_ordinary", &ordinary);
  module.def("marginal", &marginal_of);
  module.def("whole_numbers", &whole_numbers<float>);
  module.def("whole_numbers", &whole_numbers<double>);
  module.def("known_ious", &ious);
  module.def("add_bands", &add_bands);
  module.def("count_pairs", &pairs);
  module.def("relabel", &relabelled);
}

}  // namespace regionkit::bindings
