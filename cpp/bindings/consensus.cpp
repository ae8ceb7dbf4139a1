#include "bindings/bindings.hpp"

namespace regionkit::bindings {

void bind_consensus(py::module_) {}

}  // namespace regionkit::bindings
