#include "bindings/bindings.hpp"

namespace {

// The cores throw std::invalid_argument for bad input. Anything else that they throw is a bug.
void raise_input_error(std::exception_ptr thrown) {
  namespace py = pybind11;
  try {
    std::rethrow_exception(thrown);
  } catch (const std::invalid_argument& error) {
    // The message may quote a cell that was cut in the middle of a character.
    const auto message = py::bytes(error.what()).attr("decode")("utf-8", "replace");
    py::set_error(py::module_::import("regionkit._base.errors").attr("InputError"), message);
  }
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  using namespace regionkit::bindings;
  py::register_local_exception_translator(raise_input_error);
  bind_arrays(module.def_submodule("arrays"));
  bind_simd(module.def_submodule("simd"));
  bind_png(module.def_submodule("png"));
  bind_tiff(module.def_submodule("tiff"));
  bind_semantic(module.def_submodule("semantic"));
  bind_one_hot(module.def_submodule("one_hot"));
  bind_surfaces(module.def_submodule("surfaces"));
  bind_foreground(module.def_submodule("foreground"));
  bind_proposals(module.def_submodule("proposals"));
  bind_recall(module.def_submodule("recall"));
  bind_consensus(module.def_submodule("consensus"));
  bind_masks(module.def_submodule("masks"));
  bind_tables(module.def_submodule("tables"));
}
