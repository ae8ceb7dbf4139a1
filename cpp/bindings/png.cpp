#include "bindings/bindings.hpp"

namespace regionkit::bindings {

void bind_png(py::module_) {}

}  // namespace regionkit::bindings
