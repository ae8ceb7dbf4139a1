#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "bindings/bindings.hpp"
#include "regionkit/png/chunks.hpp"
#include "regionkit/semantic/pairs.hpp"

namespace regionkit::bindings {
namespace {

using Sizes = std::tuple<std::ptrdiff_t, std::ptrdiff_t, int, int>;  // as in png::Layout

png::Chunks split(std::string_view file, const py::function& crc32) {
  return png::split_chunks(file, [&](std::string_view part) {
    return crc32(py::memoryview::from_memory(part)).cast<std::uint32_t>();
  });
}

py::tuple as_tuple(const png::Chunks& chunks) {
  const png::Layout& layout = chunks.layout;
  return py::make_tuple(Sizes(layout.height, layout.width, layout.channels, layout.bits),
                        chunks.has_palette, chunks.is_interlaced, chunks.is_animation,
                        py::bytes(chunks.stream), py::bytes(chunks.palette),
                        py::bytes(chunks.transparency), py::bytes(chunks.exif));
}

void read_scanlines(const Array<std::uint8_t>& scanlines, const Sizes& sizes,
                    Array<std::uint8_t> samples) {
  const auto [height, width, channels, bits] = sizes;
  const png::Layout layout{height, width, channels, bits};
  const bool packed = channels == 1 && (bits == 1 || bits == 2 || bits == 4);
  const bool whole = channels >= 1 && channels <= 4 && (bits == 8 || bits == 16);
  require(height > 0 && width > 0 && width >> 32 == 0 && (packed || whole), "not a PNG layout");
  require(scanlines.size() / height > layout.filtered_row_bytes(), "too few scanlines");
  require(samples.size() / height >= layout.sample_row_bytes(), "too little room for samples");
  std::uint8_t* out = samples.mutable_data();
  without_gil([&] { png::read_scanlines(scanlines.data(), layout, out); });
}

// A file of one channel that is not interlaced, with its rows inflated but still filtered.
struct PlainPng {
  png::Chunks chunks;
  py::bytearray scanlines;

  const std::uint8_t* rows() const {
    require(scanlines.size() > 0, "the pixels have been taken");
    return reinterpret_cast<const std::uint8_t*>(PyByteArray_AsString(scanlines.ptr()));
  }
  semantic::Scanlines view() const { return {rows(), chunks.layout}; }
};

bool have_one_size(const png::Layout& a, const png::Layout& b) {
  return a.height == b.height && a.width == b.width;
}

// Each time that a thread lets go of the GIL it may have to wait for it, so all the files are read
// in one go. Returns none unless all are plain, and of one size.
std::vector<PlainPng> read_plain(const std::vector<std::filesystem::path>& paths,
                                 std::ptrdiff_t max_pixels, const py::function& crc32,
                                 const py::function& inflate) {
  std::vector<std::string> files(paths.size());
  const bool are_png = without_gil([&] {
    for (std::size_t i = 0; i < paths.size(); ++i) {
      if ((files[i] = png::read_file(paths[i])).empty()) return false;
    }
    return true;
  });
  if (!are_png) return {};
  std::vector<PlainPng> pngs;
  for (const std::string& file : files) {
    const png::Chunks& chunks = pngs.emplace_back(PlainPng{split(file, crc32), {}}).chunks;
    const png::Layout& layout = chunks.layout;
    if (layout.channels != 1 || chunks.is_interlaced || chunks.is_animation ||
        layout.height > max_pixels / layout.width ||
        !have_one_size(layout, pngs[0].chunks.layout)) {
      return {};
    }
  }
  for (auto& [chunks, scanlines] : pngs) {
    const std::size_t size = chunks.layout.height * (1 + chunks.layout.filtered_row_bytes());
    const std::string padded = chunks.stream + std::string(64, 0);  // io/png.py says why
    scanlines = inflate(py::memoryview::from_memory(std::string_view(padded)), size);
    if (scanlines.size() != size) return {};
  }
  return pngs;
}

Array<std::int64_t> count_pairs(const PlainPng& pred, const PlainPng& truth) {
  require(have_one_size(pred.chunks.layout, truth.chunks.layout), "the images have one size");
  const semantic::Scanlines pred_rows = pred.view(), true_rows = truth.view();
  auto found = without_gil([&] { return semantic::count_pairs(pred_rows, true_rows); });
  const py::ssize_t count = std::ssize(found);
  return to_array<std::int64_t>(std::move(found), {count, 3});
}

// The (H, W) stored values. They overwrite the scanlines if they fit, so the file is used up.
py::array take_pixels(PlainPng& png) {
  const png::Layout& layout = png.chunks.layout;
  const std::uint8_t* rows = png.rows();
  const py::bytearray scanlines = std::exchange(png.scanlines, {});
  const py::dtype type =
      layout.bits == 16 ? py::dtype::of<std::uint16_t>() : py::dtype::of<std::uint8_t>();
  const std::vector<py::ssize_t> shape{layout.height, layout.width};
  py::array samples =
      layout.bits < 8 ? py::array(type, shape) : py::array(type, shape, rows, scanlines);
  auto* out = static_cast<std::uint8_t*>(samples.mutable_data());
  without_gil([&] { png::read_scanlines(rows, layout, out); });
  return samples;
}

}  // namespace

void bind_png(py::module_ module) {
  module.def("split_chunks", [](const py::bytes& file, const py::function& crc32) {
    return as_tuple(split(file, crc32));
  });
  module.def("read_scanlines", &read_scanlines);
  py::class_<PlainPng>(module, "PlainPng")
      .def_property_readonly("has_palette",
                             [](const PlainPng& png) { return png.chunks.has_palette; })
      .def("chunks", [](const PlainPng& png) { return as_tuple(png.chunks); })
      .def("take_pixels", &take_pixels)
      .def("count_pairs", &count_pairs);
  module.def("read_plain", &read_plain);
}

}  // namespace regionkit::bindings
