#include "bindings/bindings.hpp"

namespace regionkit::bindings {

void bind_proposals(py::module_) {}

}  // namespace regionkit::bindings
