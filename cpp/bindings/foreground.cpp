#include "bindings/bindings.hpp"

namespace regionkit::bindings {

void bind_foreground(py::module_) {}

}  // namespace regionkit::bindings
