// Ctrl-C for work that runs without the GIL.
#pragma once

#include "bindings/bindings.hpp"
#include "regionkit/base/pacer.hpp"

namespace regionkit::bindings {

inline void check_signals() {
  const py::gil_scoped_acquire held;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

inline Pacer signal_pacer() { return Pacer(check_signals); }

}  // namespace regionkit::bindings
