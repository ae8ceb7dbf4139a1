#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <fstream>

#include "bindings/bindings.hpp"
#include "regionkit/png/chunks.hpp"
#include "regionkit/semantic/pairs.hpp"

namespace regionkit::bindings {
namespace {

using Sizes = std::tuple<std::ptrdiff_t, std::ptrdiff_t, int, int>;  // as in png::Layout

semantic::Scanlines checked(const Array<std::uint8_t>& scanlines, const Sizes& sizes) {
  const auto [height, width, channels, bits] = sizes;
  const png::Layout layout{height, width, channels, bits};
  const bool packed = channels == 1 && (bits == 1 || bits == 2 || bits == 4);
  const bool whole = channels >= 1 && channels <= 4 && (bits == 8 || bits == 16);
  require(height > 0 && width > 0 && width >> 32 == 0 && (packed || whole), "not a PNG layout");
  require(scanlines.size() / height > layout.filtered_row_bytes(), "too few scanlines");
  return {scanlines.data(), layout};
}

// Each call that lets go of the GIL may have to wait for it, so this reads several files in one.
// A file that cannot be read comes back empty.
py::list read_files(const std::vector<std::filesystem::path>& paths) {
  std::vector<std::string> files(paths.size());
  without_gil([&] {
    for (std::size_t i = 0; i < paths.size(); ++i) {
      std::error_code error;
      const auto size = std::filesystem::file_size(paths[i], error);
      files[i].resize(error ? 0 : size);
      if (!error && !std::ifstream(paths[i], std::ios::binary).read(files[i].data(), size))
        files[i].clear();
    }
  });
  py::list contents;
  for (const std::string& file : files) contents.append(py::bytes(file));
  return contents;
}

py::tuple split_chunks(const py::bytes& file, const py::function& crc32) {
  const auto chunks = png::split_chunks(file, [&](std::string_view part) {
    return crc32(py::memoryview::from_memory(part)).cast<std::uint32_t>();
  });
  const png::Layout& layout = chunks.layout;
  return py::make_tuple(Sizes(layout.height, layout.width, layout.channels, layout.bits),
                        chunks.has_palette, chunks.is_interlaced, chunks.is_animation,
                        py::bytes(chunks.stream), py::bytes(chunks.palette),
                        py::bytes(chunks.transparency), py::bytes(chunks.exif));
}

void read_scanlines(const Array<std::uint8_t>& scanlines, const Sizes& sizes,
                    Array<std::uint8_t> samples) {
  const semantic::Scanlines image = checked(scanlines, sizes);
  require(samples.size() / image.layout.height >= image.layout.sample_row_bytes(),
          "too little room for samples");
  std::uint8_t* out = samples.mutable_data();
  without_gil([&] { png::read_scanlines(image.data, image.layout, out); });
}

Array<std::int64_t> count_pairs(const Array<std::uint8_t>& pred_scanlines, const Sizes& pred_sizes,
                                const Array<std::uint8_t>& true_scanlines,
                                const Sizes& true_sizes) {
  const auto pred = checked(pred_scanlines, pred_sizes),
             truth = checked(true_scanlines, true_sizes);
  require(pred.layout.height == truth.layout.height && pred.layout.width == truth.layout.width &&
              pred.layout.channels == 1 && truth.layout.channels == 1,
          "the images have one size, and one channel");
  auto found = without_gil([&] { return semantic::count_pairs(pred, truth); });
  const py::ssize_t count = std::ssize(found);
  return to_array<std::int64_t>(std::move(found), {count, 3});
}

}  // namespace

void bind_png(py::module_ module) {
  module.def("read_files", &read_files);
  module.def("split_chunks", &split_chunks);
  module.def("read_scanlines", &read_scanlines);
  module.def("count_pairs", &count_pairs);
}

}  // namespace regionkit::bindings
