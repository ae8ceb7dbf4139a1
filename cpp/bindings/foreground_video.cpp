#include "bindings/foreground.hpp"
#include "regionkit/foreground/video/j_and_f.hpp"

namespace regionkit::bindings {
namespace {

using namespace foreground;

ObjectMask read_mask(const Bytes& labels) {
  const auto view = map_view(labels);
  return without_gil([&] { return ObjectMask(view); });
}

py::bytes values_of(const ObjectMask& mask) {
  std::string values;
  for (std::size_t value = 0; value < mask.runs.size(); ++value) {
    if (!mask.runs[value].empty()) values.push_back(static_cast<char>(value));
  }
  return values;
}

Object object_of(const ObjectMask& mask, std::string_view values) {
  return {mask, {reinterpret_cast<const std::uint8_t*>(values.data()), values.size()}};
}

std::pair<double, double> scores_of(const ObjectMask& pred, std::string_view pred_values,
                                    const ObjectMask& truth, std::string_view true_values) {
  require(pred.height == truth.height && pred.width == truth.width,
          "pred must have the shape of truth");
  const auto [j, f] = without_gil(
      [&] { return j_and_f(object_of(pred, pred_values), object_of(truth, true_values)); });
  return {j, f};
}

}  // namespace

void bind_foreground_video(py::module_ module) {
  py::class_<ObjectMask>(module, "ObjectMask").def(py::init(&read_mask)).def("values", &values_of);
  module.def("j_and_f", &scores_of);
}

}  // namespace regionkit::bindings
