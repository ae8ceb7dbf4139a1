#include <pybind11/native_enum.h>
#include <pybind11/stl.h>

#include "bindings/bindings.hpp"
#include "regionkit/simd/dispatch.hpp"

namespace regionkit::bindings {

void bind_simd(py::module_ module) {
  py::native_enum<simd::Target>(module, "Target", "enum.Enum")
      .value("baseline", simd::Target::baseline)
      .value("avx2", simd::Target::avx2)
      .value("avx512", simd::Target::avx512)
      .finalize();
  module.def("supported_targets", &simd::supported_targets);
  module.def("active_target", &simd::active_target);
  module.def("set_active_target", &simd::set_active_target);
}

}  // namespace regionkit::bindings
