#include "bindings/bindings.hpp"
#include "regionkit/png/scanlines.hpp"

namespace regionkit::bindings {
namespace {

void read_scanlines(const Array<std::uint8_t>& scanlines, int height, int width, int channels,
                    int bits, Array<std::uint8_t> samples) {
  const png::Layout layout{height, width, channels, bits};
  const bool packed = channels == 1 && (bits == 1 || bits == 2 || bits == 4);
  const bool whole = channels >= 1 && channels <= 4 && (bits == 8 || bits == 16);
  require(height > 0 && width > 0 && (packed || whole), "not a PNG layout");
  require(scanlines.size() / height > layout.filtered_row_bytes(), "too few scanlines");
  require(samples.size() / height >= layout.sample_row_bytes(), "too little room for samples");
  std::uint8_t* out = samples.mutable_data();
  without_gil([&] { png::read_scanlines(scanlines.data(), layout, out); });
}

}  // namespace

void bind_png(py::module_ module) { module.def("read_scanlines", &read_scanlines); }

}  // namespace regionkit::bindings
