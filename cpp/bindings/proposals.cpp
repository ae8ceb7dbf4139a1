#include <pybind11/native_enum.h>
#include <pybind11/stl.h>

#include "bindings/bindings.hpp"
#include "regionkit/proposals/merging.hpp"
#include "regionkit/proposals/segmentation.hpp"
#include "regionkit/proposals/shrink.hpp"
#include "regionkit/proposals/texture.hpp"
#include "regionkit/simd/color.hpp"

namespace regionkit::bindings {
namespace {

using namespace proposals;
using simd::ColorSpace;
using std::int32_t;
using Bytes = Array<std::uint8_t>;
using Unlocked = py::call_guard<py::gil_scoped_release>;

template <class T>
ImageView<const T> checked_view(const Array<T>& image) {
  const auto view = image_view(image);
  require(image.size() > 0 && view.pixels() <= most_pixels, "the image is empty or too large");
  return view;
}

PictureView view_over(const Segmentation& segmentation, const Bytes& picture) {
  const PictureView view = image_view(picture);
  require(view.height == segmentation.height && view.width == segmentation.width && view.channels,
          "the picture's shape is not the segmentation's");
  return view;
}

// Runs a function from one picture to another.
template <class Work>
Bytes transformed(const Bytes& picture, Work work) {
  const PictureView view = checked_view(picture);
  Picture result = without_gil([&] { return work(view); });
  return to_array<std::uint8_t>(std::move(result.bytes),
                                {result.height, result.width, result.channels});
}

void bind_pictures(py::module_& module) {
  py::native_enum<ColorSpace>(module, "ColorSpace", "enum.Enum")
      .value("rgb", ColorSpace::rgb)
      .value("hsv", ColorSpace::hsv)
      .value("lab", ColorSpace::lab)
      .value("rgi", ColorSpace::rgi)
      .value("opponent", ColorSpace::opponent)
      .value("hue", ColorSpace::hue)
      .value("intensity", ColorSpace::intensity)
      .finalize();
  module.def(
      "convert",
      [](const Bytes& picture, ColorSpace space) {
        return transformed(picture, [&](PictureView rgb) {
          require(rgb.channels == 3, "the picture is not RGB");
          Picture result(rgb.height, rgb.width, space < ColorSpace::hue ? 3 : 1);
          simd::kernels<simd::ColorKernels>().convert(rgb.data, rgb.pixels(), space, result.row(0));
          return result;
        });
      },
      exact("picture"), py::arg("space"));
  module.def(
      "shrink",
      [](const Bytes& picture, py::ssize_t height, py::ssize_t width) {
        return transformed(picture, [&](PictureView view) {
          require(0 < height && height <= view.height && 0 < width && width <= view.width,
                  "the new shape is empty or larger");
          return shrink(view, height, width);
        });
      },
      exact("picture"), py::arg("height"), py::arg("width"));
  for (const auto& [name, function] : {std::pair{"gaussian_derivatives", &gaussian_derivatives},
                                       {"local_binary_patterns", &local_binary_patterns}}) {
    module.def(
        name, [work = function](const Bytes& picture) { return transformed(picture, work); },
        exact("picture"));
  }
}

template <class T>
void accept_pixels(py::class_<PixelGraph>& graph) {
  graph.def(py::init([](const Array<T>& image, double gain, double sigma, int radius,
                        bool repeats_edge, bool diagonals) {
              const auto view = checked_view(image);
              require(radius == 0 || (radius > 0 && sigma > 0), "the blur is not valid");
              const Blur blur{sigma, radius, repeats_edge, gain};
              return without_gil(
                  [&] { return std::make_unique<PixelGraph>(BlurredRows(view, blur), diagonals); });
            }),
            exact("image"), py::arg("gain"), py::arg("sigma"), py::arg("radius"),
            py::arg("repeats_edge"), py::arg("diagonals"));
}

void bind_segmentation(py::module_& module) {
  module.attr("MOST_PIXELS") = most_pixels;
  py::class_<Segmentation>(module, "Segmentation")
      .def_property_readonly("labels", [](py::object self) {
        const auto& segmentation = self.cast<const Segmentation&>();
        return Array<int32_t>({segmentation.height, segmentation.width},
                              segmentation.labels.begin(), self);
      });
  py::class_<PixelGraph> graph(module, "PixelGraph");
  accept_pixels<std::uint8_t>(graph);
  accept_pixels<std::uint16_t>(graph);
  accept_pixels<float>(graph);
  accept_pixels<double>(graph);
  graph.def("segment", &segment, py::arg("k"), py::arg("min_size"), py::arg("strict"), Unlocked());
}

void bind_merging(py::module_& module) {
  py::class_<Histograms>(module, "Histograms")
      .def(py::init([](const Segmentation& segmentation, const Bytes& picture, int bins) {
             const PictureView view = view_over(segmentation, picture);
             require(0 < bins && bins <= 256, "bins must be from 1 to 256");
             return without_gil([&] { return Histograms(segmentation, view, bins); });
           }),
           py::arg("segmentation"), exact("picture"), py::arg("bins"));
  py::class_<MergeTree>(module, "MergeTree")
      .def("regions",
           [](const MergeTree& tree) {
             std::vector<std::int64_t> rows;
             for (const Region& r : tree.regions)
               rows.insert(rows.end(), {r.box.x1, r.box.y1, r.box.x2, r.box.y2, r.size, r.on_frame,
                                        r.outline.length, r.outline.strength});
             return to_array<std::int64_t>(std::move(rows), {std::ssize(tree.regions), 8});
           })
      .def("merges", [](const MergeTree& tree) {
        std::vector<std::int64_t> rows;
        for (const Merge& m : tree.merges)
          rows.insert(rows.end(), {m.children[0], m.children[1], m.seam.length, m.seam.strength});
        return to_array<std::int64_t>(std::move(rows), {std::ssize(tree.merges), 4});
      });
  py::class_<RegionGraph>(module, "RegionGraph")
      .def(py::init([](const Segmentation& segmentation, const Bytes& contours) {
             const PictureView view = view_over(segmentation, contours);
             require(view.channels == 1, "contours have one channel");
             return without_gil([&] { return RegionGraph(segmentation, view); });
           }),
           py::arg("segmentation"), exact("contours"))
      .def(
          "merge",
          [](const RegionGraph& graph, std::array<double, 5> weights, const Histograms* colors,
             const Histograms* textures) {
            for (const Histograms* histograms : {colors, textures}) {
              require(!histograms || histograms->regions() == std::ssize(graph.regions),
                      "the histograms are of other regions");
            }
            const auto [color, texture, size, fill, boundary] = weights;
            return merge_regions(graph, {color, texture, size, fill, boundary, colors, textures});
          },
          py::arg("weights"), py::arg("colors"), py::arg("textures"), Unlocked());
}

}  // namespace

void bind_proposals(py::module_ module) {
  bind_pictures(module);
  bind_segmentation(module);
  bind_merging(module);
}

}  // namespace regionkit::bindings
