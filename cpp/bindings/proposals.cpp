#include <pybind11/native_enum.h>
#include <pybind11/stl.h>

#include <cstring>

#include "bindings/bindings.hpp"
#include "bindings/signals.hpp"
#include "regionkit/proposals/search.hpp"

namespace regionkit::bindings {
namespace {

using namespace proposals;
using std::int32_t;
using Bytes = Array<std::uint8_t>;

template <class T>
ImageView<const T> checked_view(const Array<T>& image) {
  const auto view = image_view(image);
  check_input(image.size() > 0 && view.pixels() <= max_pixels &&
                  std::max(view.height, view.width) <= max_side,
              "the image is empty or too large");
  return view;
}

// An array over pixels that `owner` keeps alive.
template <class T, class Owner>
Array<T> borrowed(std::shared_ptr<Owner> owner, const T* data, std::vector<py::ssize_t> shape) {
  using Holder = std::shared_ptr<Owner>;
  return Array<T>(shape, data, py::capsule(new Holder(std::move(owner)), [](void* p) {
                    delete static_cast<Holder*>(p);
                  }));
}

Array<int32_t> labels_of(const std::shared_ptr<Segmentation>& regions) {
  return borrowed(regions, regions->labels.begin(), {regions->height, regions->width});
}

// A vector of plain structs of T, as a table with one row each.
template <class T, class Row>
Array<T> to_table(std::vector<Row> rows) {
  const py::ssize_t count = std::ssize(rows);
  return to_array<T>(std::move(rows), {count, sizeof(Row) / sizeof(T)});
}

template <class T, class... Others>
AnyImage any_image(const py::array& image) {
  if (py::isinstance<Array<T>>(image)) return checked_view(py::reinterpret_borrow<Array<T>>(image));
  if constexpr (sizeof...(Others) > 0) return any_image<Others...>(image);
  throw py::type_error("the image is not a buffer of a type that can be segmented");
}

Array<int32_t> segmented(const py::array& pixels, double gain, double sigma, int radius,
                         bool repeats_edge, bool diagonals, float k, int32_t min_size, bool strict,
                         const std::optional<Bytes>& mask) {
  const AnyImage image = any_image<std::uint8_t, float, double, std::uint16_t>(pixels);
  require(radius == 0 || (radius > 0 && radius <= max_radius && sigma > 0),
          "the blur is not valid");
  require(!mask || mask->size() == proposals::shape_of(image).pixels(),
          "the mask has another size");
  const std::uint8_t* valid = mask ? mask->data() : nullptr;
  return labels_of(without_gil([&] {
    const PixelGraph graph(image, {sigma, radius, repeats_edge, gain}, diagonals, valid);
    return std::make_shared<Segmentation>(segment(graph, k, min_size, strict));
  }));
}

Bytes shrunk_photo(const Bytes& photo, double factor) {
  const ByteView view = checked_view(photo);
  require(view.channels == 1 || view.channels == 3, "the photo is neither grey nor RGB");
  const auto small = without_gil([&] { return std::make_shared<ByteImage>(shrink(view, factor)); });
  return borrowed(small, small->row(0), {small->height, small->width, small->channels});
}

void bind_strategy(py::module_& module) {
  py::native_enum<ColorSpace>(module, "ColorSpace", "enum.Enum")
      .value("rgb", ColorSpace::rgb)
      .value("hsv", ColorSpace::hsv)
      .value("lab", ColorSpace::lab)
      .value("rgi", ColorSpace::rgi)
      .value("opponent", ColorSpace::opponent)
      .value("hue", ColorSpace::hue)
      .value("intensity", ColorSpace::intensity)
      .finalize();
  py::native_enum<Texture>(module, "Texture", "enum.Enum")
      .value("gaussian", Texture::gaussian)
      .value("lbp", Texture::lbp)
      .finalize();
  py::class_<Weights>(module, "Weights").def(py::init<double, double, double, double, double>());
  py::class_<Strategy>(module, "Strategy")
      .def(py::init<double, ColorSpace, double, bool, float, int32_t, ColorSpace, Texture,
                    Weights>());
}

Search make_search(const Bytes& photo, std::vector<std::vector<Strategy>> rounds, int32_t height,
                   int32_t width, int32_t min_side, double max_aspect, bool is_tiled) {
  const ByteView view = checked_view(photo);
  require(view.channels == 3, "the photo is not RGB");
  require(
      view.height <= height && view.width <= width && std::int64_t{height} * width <= max_pixels,
      "the original shape is not valid");
  // Lets Ctrl-C stop the search of a large photo. A small one is not worth waiting for the GIL.
  const auto after_tree = [view] {
    if (view.pixels() >= 1 << 20) check_signals();
  };
  return {view,     std::move(rounds), {{height, width}, min_side, max_aspect},
          is_tiled, nullptr,           after_tree};
}

py::tuple ranked(Search search, bool keep_trees, auto rank) {
  std::vector<KeptTree> kept;
  if (keep_trees) search.trees = &kept;
  Proposals found = without_gil([&] { return rank(search); });
  py::list trees;
  for (KeptTree& tree : kept) {
    trees.append(py::make_tuple(labels_of(tree.start), to_table<int32_t>(std::move(tree.children)),
                                to_table<int32_t>(std::move(tree.boxes))));
  }
  const py::ssize_t count = std::ssize(found.scores);
  return py::make_tuple(to_table<int32_t>(std::move(found.boxes)),
                        to_array<float>(std::move(found.scores), {count}),
                        to_table<int32_t>(std::move(found.sources)), trees);
}

Network network_of(const Array<float>& weights) {
  require(weights.nbytes() == sizeof(Network), "the network has another size");
  Network network;
  std::memcpy(&network, weights.data(), sizeof network);
  return network;
}

Array<float> examples(const Search& search, const Array<float>& weights,
                      const Array<double>& objects) {
  const Network network = network_of(weights);
  const auto truth = box_span(objects);
  return to_table<float>(without_gil([&] { return search.examples(network, truth); }));
}

Array<float> train(const Array<float>& weights, const Array<float>& anchors,
                   const Array<float>& table, int32_t steps, float rate, float pull) {
  require(table.ndim() == 2 && table.size() > 0 && table.strides(0) == sizeof(Example),
          "the examples are not valid");
  const Network start = network_of(weights), anchor = network_of(anchors);
  const std::span rows(reinterpret_cast<const Example*>(table.data()), table.shape(0));
  const Network network = without_gil(
      [&] { return trained(start, anchor, rows, {steps, rate, pull}, signal_pacer()); });
  return Array<float>({simd::network_inputs + 1, simd::network_units}, network.hidden[0]);
}

void bind_search(py::module_& module) {
  py::class_<Search>(module, "Search")
      .def(py::init(&make_search), py::keep_alive<1, 2>())
      .def("examples", &examples)
      .def("fitted",
           [](const Search& search, const Array<float>& weights,
              const std::vector<size_t>& densities, size_t count, bool keep_trees) {
             require(densities.size() == search.rounds.size() && std::ranges::is_sorted(densities),
                     "each round has a higher density");
             const Network network = network_of(weights);
             return ranked(search, keep_trees,
                           [&](const Search& s) { return s.fitted(network, densities, count); });
           })
      .def("random", [](const Search& search, std::uint32_t seed, size_t count, bool keep_trees) {
        return ranked(search, keep_trees, [&](const Search& s) { return s.random(seed, count); });
      });
}

}  // namespace

void bind_proposals(py::module_ module) {
  module.attr("MAX_PIXELS") = max_pixels;
  module.attr("MAX_SIDE") = max_side;
  module.attr("FEATURES") = feature_names;
  module.attr("UNITS") = simd::network_units;
  module.def("train", &train);
  module.def("segment", &segmented);
  module.def("shrink", &shrunk_photo);
  bind_strategy(module);
  bind_search(module);
}

}  // namespace regionkit::bindings
