#include <pybind11/stl.h>

#include <bit>
#include <optional>

#include "bindings/bindings.hpp"
#include "regionkit/semantic/boundary.hpp"
#include "regionkit/semantic/confusion.hpp"
#include "regionkit/semantic/pairs.hpp"
#include "regionkit/simd/argmax.hpp"
#include "regionkit/simd/pack.hpp"

namespace regionkit::bindings {
namespace {

using namespace semantic;
using Void = std::optional<std::int64_t>;

// The type of an array that can be read where it lies. Colours come as opaque items of 3 or 4
// bytes.
std::optional<LabelType> type_of(const py::array& array) {
  using enum LabelType;
  const py::dtype dtype = array.dtype();
  const char kind = dtype.kind();
  const auto bytes = static_cast<std::size_t>(dtype.itemsize());
  if (!(array.flags() & py::array::c_style) || dtype.byteorder() == '>') return {};
  if (kind == 'b') return flag;
  if (kind == 'V' && (bytes == 3 || bytes == 4)) return bytes == 3 ? rgb : rgba;
  if ((kind != 'u' && kind != 'i') || std::uintptr_t(array.data()) % bytes) return {};
  constexpr LabelType integers[][2] = {{u8, i8}, {u16, i16}, {u32, i32}, {u64, i64}};
  return integers[std::countr_zero(bytes)][kind == 'i'];
}

Labels labels_of(const py::array& array) {
  const auto type = type_of(array);
  require(type.has_value(), "labels are a buffer of integers, bools or colours");
  return {array.data(), static_cast<std::size_t>(array.size()), *type};
}

std::pair<Labels, Labels> labels_of(const py::array& pred, const py::array& truth) {
  require(pred.size() == truth.size(), "pred and truth have one size");
  return {labels_of(pred), labels_of(truth)};
}

// Whether two arrays need no conversion. On small masks, asking this in Python takes too long.
bool are_ready(const py::array& pred, const py::array& truth) {
  const auto is_ready = [](const py::array& array) {
    return type_of(array).value_or(LabelType::rgb) < LabelType::rgb && array.size() > 0;
  };
  const auto shape = [](const py::array& array) { return std::span(array.shape(), array.ndim()); };
  return is_ready(pred) && is_ready(truth) && std::ranges::equal(shape(pred), shape(truth));
}

Classes classes_of(py::ssize_t count, Void void_value) {
  require(count >= 1 && count < 65000, "the classes fit in 16 bits");
  return {static_cast<std::uint16_t>(count), void_value.has_value(), void_value.value_or(0)};
}

bool add_confusion(const py::array& pred, const py::array& truth, int count, Void void_value,
                   Array<std::int64_t> cells) {
  const auto labels = labels_of(pred, truth);
  const Classes classes = classes_of(count, void_value);
  require(static_cast<std::size_t>(cells.size()) == cell_count(count), "cells has C*C + C + 1");
  std::int64_t* out = cells.mutable_data();
  return without_gil([&] { return count_confusion(labels.first, labels.second, classes, out); });
}

Array<std::int64_t> areas(Array<std::int64_t> cells, py::ssize_t count) {
  require(count >= 1 && cells.size() == py::ssize_t(cell_count(count)), "cells has C*C + C + 1");
  Array<std::int64_t> result({py::ssize_t{4}, count});
  sum_areas(cells.data(), count, result.mutable_data());
  return result;
}

bool add_bands(const py::array& pred, const py::array& truth, std::size_t reach, Void void_value,
               Array<std::int64_t> counts) {
  const auto labels = labels_of(pred, truth);
  require(truth.ndim() == 2 && reach >= 1 && reach <= longest_reach, "an image, and a reach");
  require(counts.ndim() == 2 && counts.shape(0) == 2, "counts is (2, C)");
  const Classes classes = classes_of(counts.shape(1), void_value);
  std::int64_t *in_both = counts.mutable_data(0), *in_either = counts.mutable_data(1);
  const std::size_t width = truth.shape(1);
  return without_gil([&] {
    return count_bands(labels.first, labels.second, width, reach, classes, in_both, in_either);
  });
}

Array<std::int64_t> pairs(const py::array& pred, const py::array& truth) {
  const auto labels = labels_of(pred, truth);
  auto found = without_gil([&] { return count_pairs(labels.first, labels.second); });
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

Array<std::uint8_t> packed(py::array_t<std::uint8_t, 0> bytes) {
  require(bytes.ndim() == 3, "bytes is (images, rows, columns)");
  const auto in = bytes.unchecked<3>();
  const py::ssize_t step = bytes.strides(2), width = in.shape(2);
  Array<std::uint8_t> result({in.shape(0), in.shape(1), width});
  std::uint8_t* out = result.mutable_data();
  const auto pack_row = simd::kernels<simd::PackKernels>().pack_row;
  without_gil([&] {
    for (py::ssize_t i = 0; i < in.shape(0); ++i) {
      for (py::ssize_t y = 0; y < in.shape(1); ++y, out += width) {
        pack_row(in.data(i, y, 0), step, width, out);
      }
    }
  });
  return result;
}

template <class Score, simd::BestClass<Score> simd::ArgmaxKernels::* kernel>
Array<std::uint16_t> best_class(Array<Score> scores) {
  require(scores.ndim() == 3 && scores.shape(1) > 0, "scores is (images, classes, pixels)");
  const py::ssize_t images = scores.shape(0), classes = scores.shape(1), pixels = scores.shape(2);
  Array<std::uint16_t> best({images, pixels});
  std::uint16_t* out = best.mutable_data();
  const auto find = simd::kernels<simd::ArgmaxKernels>().*kernel;
  // With one pixel an image, the classes are the last axis: all is then one set of rows.
  const bool interleaved = pixels == 1;
  const py::ssize_t batch = interleaved ? images : pixels;
  without_gil([&] {
    for (py::ssize_t first = 0; first < images * pixels; first += batch) {
      require(find(scores.data() + first * classes, classes, batch, interleaved, out + first),
              "pred holds NaN");
    }
  });
  return best;
}

}  // namespace

void bind_semantic(py::module_ module) {
  module.def("add_confusion", &add_confusion, exact("pred"), exact("truth"), py::arg("classes"),
             py::arg("void"), exact("cells"));
  module.def("are_ready", &are_ready);
  module.def("packed", &packed, exact("bytes"));
  module.def("areas", &areas, exact("cells"), py::arg("classes"));
  module.def("best_class", &best_class<float, &simd::ArgmaxKernels::of_floats>, exact("scores"));
  module.def("best_class", &best_class<double, &simd::ArgmaxKernels::of_doubles>, exact("scores"));
  module.def("add_bands", &add_bands, exact("pred"), exact("truth"), py::arg("reach"),
             py::arg("void"), exact("counts"));
  module.def("count_pairs", &pairs, exact("pred"), exact("truth"));
  module.def("relabel", &relabelled, exact("labels"), exact("values"), exact("codes"));
}

}  // namespace regionkit::bindings
