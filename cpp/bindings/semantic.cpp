#include "bindings/bindings.hpp"

namespace regionkit::bindings {

void bind_semantic(py::module_) {}

}  // namespace regionkit::bindings
