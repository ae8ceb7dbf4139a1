#include <string_view>

#include "bindings/bindings.hpp"
#include "regionkit/simd/pack.hpp"

namespace regionkit::bindings {
namespace {

py::array packed(const py::array& array) {
  const std::size_t bytes = array.itemsize();
  const bool is_numeric = std::string_view("biuf").find(array.dtype().kind()) < 4;
  require(is_numeric && bytes <= 8, "the items are numbers of up to 8 bytes");
  const Shape shape = shape_of(array);
  py::array result(array.dtype(), shape);
  const Strided from{array.data(), array.strides()}, to{result.data(), result.strides()};
  const auto pack = simd::kernels<simd::PackKernels>().pack;
  without_gil_if_long(array.size(), [&] {
    for_each_plane(shape, from, to, [&](Plane in, Plane out) {
      pack(in, bytes, const_cast<std::byte*>(out.data), out.row_stride);
      return true;
    });
  });
  return result;
}

}  // namespace

void bind_arrays(py::module_ module) { module.def("packed", &packed); }

}  // namespace regionkit::bindings
