#include <pybind11/stl.h>

#include "bindings/bindings.hpp"
#include "regionkit/proposals/overlap.hpp"

namespace regionkit::bindings {
namespace {

using namespace proposals;

double add(OverlapSums& sums, const Array<double>& ranked, const Array<double>& objects,
           const std::vector<std::size_t>& classes) {
  const auto pred = box_span(ranked), truth = box_span(objects);
  require(classes.size() == truth.size(), "each object has one class");
  return without_gil([&] { return sums.add(pred, truth, classes); });
}

}  // namespace

void bind_recall(py::module_ module) {
  module.def("first_invalid",
             [](const Array<double>& boxes) { return first_invalid(box_span(boxes)); });
  py::class_<OverlapSums>(module, "OverlapSums")
      .def(py::init<std::vector<std::int64_t>, double>())
      .def("add", &add)
      .def_readonly("closest", &OverlapSums::closest)
      .def_readonly("boxes", &OverlapSums::boxes)
      .def_readonly("totals", &OverlapSums::totals)
      .def_readonly("class_overlaps", &OverlapSums::class_overlaps)
      .def_readonly("class_sizes", &OverlapSums::class_sizes);
}

}  // namespace regionkit::bindings
