#include "bindings/bindings.hpp"
#include "regionkit/tiff/lzw.hpp"

namespace regionkit::bindings {

void bind_tiff(py::module_ module) {
  module.def("lzw_refers_to_empty_table", [](std::string_view strip) {
    return without_gil([&] { return tiff::lzw_refers_to_empty_table(strip); });
  });
}

}  // namespace regionkit::bindings
