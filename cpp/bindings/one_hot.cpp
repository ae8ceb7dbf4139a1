#include "regionkit/semantic/kernels/one_hot.hpp"

#include <algorithm>
#include <string_view>

#include "bindings/bindings.hpp"

namespace regionkit::bindings {
namespace {

bool add_areas(const py::array& pred, const py::array& truth, Array<std::int64_t> areas) {
  const bool is_integer = std::string_view("biu").find(pred.dtype().kind()) < 3;
  require(is_integer && pred.dtype().equal(truth.dtype()) && is_buffer(pred) && is_buffer(truth),
          "the masks are buffers of one integer type");
  require(pred.ndim() == 3 && std::ranges::equal(shape_of(pred), shape_of(truth)) && pred.shape(2),
          "the masks have one shape (blocks, pixels, classes)");
  require(areas.size() == 3 * pred.shape(0) * pred.shape(2), "areas is (3, blocks, classes)");
  const auto size = [&](int axis) { return static_cast<std::size_t>(pred.shape(axis)); };
  const simd::OneHotPair pair{pred.data(), truth.data(), static_cast<std::size_t>(pred.itemsize()),
                              size(0),     size(1),      size(2)};
  const auto add = simd::kernels<simd::OneHotKernels>().add_areas;
  std::int64_t* sums = areas.mutable_data();
  return without_gil_if_long(pred.size(), [&] { return add(pair, sums); });
}

}  // namespace

void bind_one_hot(py::module_ module) { module.def("add_areas", &add_areas); }

}  // namespace regionkit::bindings
