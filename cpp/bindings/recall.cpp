#include "bindings/bindings.hpp"

namespace regionkit::bindings {

void bind_recall(py::module_) {}

}  // namespace regionkit::bindings
