#include <span>

#include "bindings/bindings.hpp"
#include "regionkit/proposals/overlap.hpp"

namespace regionkit::bindings {
namespace {

std::span<const Box<double>> box_span(const Array<double>& boxes) {
  require(boxes.ndim() == 2 && boxes.shape(1) == 4, "boxes have shape (N, 4)");
  return {reinterpret_cast<const Box<double>*>(boxes.data()), std::size_t(boxes.shape(0))};
}

Array<double> best_overlaps(const Array<double>& ranked, const Array<double>& objects,
                            const Array<std::int64_t>& budgets) {
  const auto pred = box_span(ranked), truth = box_span(objects);
  const std::span counts(budgets.data(), budgets.size());
  return to_array<double>(
      without_gil([&] { return proposals::best_overlaps(pred, truth, counts); }),
      {objects.shape(0), budgets.size()});
}

}  // namespace

void bind_recall(py::module_ module) {
  module.def("best_overlaps", &best_overlaps, exact("ranked"), exact("objects"), exact("budgets"));
}

}  // namespace regionkit::bindings
