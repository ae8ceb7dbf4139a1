#include "bindings/bindings.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace regionkit::bindings;
  bind_arrays(module.def_submodule("arrays"));
  bind_simd(module.def_submodule("simd"));
  bind_png(module.def_submodule("png"));
  bind_semantic(module.def_submodule("semantic"));
  bind_foreground(module.def_submodule("foreground"));
  bind_proposals(module.def_submodule("proposals"));
  bind_recall(module.def_submodule("recall"));
  bind_consensus(module.def_submodule("consensus"));
  bind_tables(module.def_submodule("tables"));
}
