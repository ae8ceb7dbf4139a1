#include "bindings/model_outputs.hpp"

#include <algorithm>
#include <cmath>
#include <string>

namespace regionkit::bindings {
namespace {

using Doubles = py::array_t<double, py::array::c_style | py::array::forcecast |
                                        int{py::detail::npy_api::NPY_ARRAY_ALIGNED_}>;

bool is_list(py::handle value) { return PyList_Check(value.ptr()) || PyTuple_Check(value.ptr()); }

bool holds_numbers(py::handle value) {
  if (!is_plain_array(value)) return false;
  const char kind = py::reinterpret_borrow<py::array>(value).dtype().kind();
  return kind == 'f' || kind == 'i' || kind == 'u';
}

// Appends a list or an array whose entries are each `width` numbers. Returns whether it is one.
bool append(py::handle value, const char* name, py::ssize_t width, std::vector<double>& numbers) {
  if (is_list(value)) {
    for (const py::handle entry : value) {
      const std::size_t before = numbers.size();
      if (width > 1) {
        if (!append(entry, name, 1, numbers) || numbers.size() != before + width) return false;
      } else if (numbers.emplace_back(PyFloat_AsDouble(entry.ptr())) == -1 && PyErr_Occurred()) {
        PyErr_Clear();
        return false;
      }
    }
    return true;
  }
  const Doubles array =
      holds_numbers(value)
          ? py::reinterpret_borrow<py::object>(value)
          : py::module_::import("regionkit._base.arrays").attr("as_array")(value, name);
  numbers.insert(numbers.end(), array.data(), array.data() + array.size());
  return array.size() == 0 ||
         (array.ndim() > 0 && array.ndim() <= 2 && array.size() == array.shape(0) * width);
}

void read_numbers(py::handle value, const char* name, py::ssize_t width,
                  std::vector<double>& numbers) {
  numbers.clear();
  const auto is_usable = [](double number) { return std::abs(number) <= 1e12; };
  if (!append(value, name, width, numbers)) {
    throw std::invalid_argument(name + std::string(width > 1 ? " must be rows of four numbers"
                                                             : " must be a list of numbers"));
  }
  if (!std::ranges::all_of(numbers, is_usable)) {
    throw std::invalid_argument(name + std::string(" must be finite and within 1e12"));
  }
}

}  // namespace

std::vector<consensus::Detection> read_detections(const py::sequence& boxes,
                                                  const py::sequence& scores,
                                                  const py::sequence& labels) {
  const std::size_t models = boxes.size();
  check_input(scores.size() == models && labels.size() == models,
              "boxes, scores and labels must each have one entry for each model");
  std::vector<consensus::Detection> detections;
  std::vector<double> edges, own_scores, own_labels;
  detections.reserve(64), edges.reserve(128), own_scores.reserve(32), own_labels.reserve(32);
  for (std::size_t model = 0; model < models; ++model) {
    read_numbers(py::object(boxes[model]), "each model's boxes", 4, edges);
    read_numbers(py::object(scores[model]), "each model's scores", 1, own_scores);
    read_numbers(py::object(labels[model]), "each model's labels", 1, own_labels);
    const std::size_t count = edges.size() / 4;
    if (own_scores.size() != count || own_labels.size() != count) {
      const py::str message("model {} has {} boxes, {} scores and {} labels");
      throw std::invalid_argument(
          message.format(model, count, own_scores.size(), own_labels.size()));
    }
    for (std::size_t at = 0; at < count; ++at) {
      const double* edge = &edges[4 * at];
      detections.push_back({{edge[0], edge[1], edge[2], edge[3]},
                            own_scores[at],
                            own_labels[at],
                            static_cast<std::int32_t>(model),
                            static_cast<std::int32_t>(detections.size())});
    }
  }
  return detections;
}

std::vector<double> read_weights(const py::object& given, std::size_t models) {
  std::vector<double> weights(models, 1);
  if (given.is_none()) return weights;
  read_numbers(given, "weights", 1, weights);
  check_input(weights.size() == models, "weights must have one entry for each model");
  check_input(models == 0 || (std::ranges::min(weights) >= 0 && std::ranges::max(weights) > 0),
              "weights must not be negative, or all zero");
  return weights;
}

}  // namespace regionkit::bindings
