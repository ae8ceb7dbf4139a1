#include "bindings/foreground.hpp"

#include "regionkit/foreground/binary_pair.hpp"
#include "regionkit/foreground/exact_sums.hpp"
#include "regionkit/foreground/resize.hpp"
#include "regionkit/foreground/s_measure.hpp"
#include "regionkit/foreground/weighted_f.hpp"

namespace regionkit::bindings {
namespace {

using namespace foreground;

PreparedTruth prepare_truth(const Bytes& mask, std::uint8_t threshold) {
  const auto view = map_view(mask);
  return {without_gil([&] { return Truth(BitMap(view, threshold)); }), mask, threshold};
}

int brightest_grey_of(const Bytes& mask) {
  const auto view = map_view(mask);
  return without_gil_if_long(mask.size() / 64, [&] { return brightest_grey(view); });
}

Histogram histogram_of(const py::array& pred, const PreparedTruth& truth, double full_scale,
                       bool stretch, bool any_range) {
  const auto pixels = typed(truth.checked(pred), SoftPixels());
  return without_gil([&] { return histogram(pixels, truth, {full_scale, stretch, any_range}); });
}

py::tuple moments_of(const Histogram& histogram) {
  const auto tuple = [](Moments m) { return py::make_tuple(m.count, m.mean, m.scatter); };
  return py::make_tuple(tuple(histogram.whole.background), tuple(histogram.whole.foreground));
}

Array<double> counts_of(const Histogram& histogram) {
  Array<double> counts({thresholds, 4});
  auto* rows = reinterpret_cast<Counts*>(counts.mutable_data());
  for (int t = 0; t < thresholds; ++t) rows[t] = histogram.counts(t);
  return counts;
}

Array<double> scores_of(std::string_view name, const Array<double>& counts, double beta_squared,
                        bool e_over_all_pixels, double empty_overlap) {
  require(counts.ndim() == 2 && counts.shape(1) == 4, "counts must be rows of tp, fp, tn and fn");
  const std::span rows(reinterpret_cast<const Counts*>(counts.data()), counts.shape(0));
  Array<double> scores(counts.shape(0));
  confusion_scores(name, rows, {beta_squared, e_over_all_pixels, empty_overlap},
                   scores.mutable_data());
  return scores;
}

py::tuple binary_e_measure(const py::array& pred, const py::array& truth, bool over_all_pixels) {
  const py::ssize_t size = truth.size();
  require(pred.size() == size, "pred must have the size of truth");
  const auto a = typed(pred, AnyPixels()), b = typed(truth, AnyPixels());
  const auto pair = without_gil([&] { return count_binary_pair(a, b, size); });
  double score;
  confusion_scores("e", {&pair.counts, 1}, {0, over_all_pixels, 0}, &score);
  return py::make_tuple(score, pair.pred_level, pair.truth_level);
}

double weighted_f_of(const py::array& pred, PreparedTruth& truth, const Histogram& histogram,
                     double beta_squared) {
  const auto pixels = typed(truth.checked(pred), SoftPixels());
  if (truth.area() == 0) return 0;
  return without_gil([&] {
    if (!truth.distances) truth.distances.emplace(truth);
    return weighted_f(pixels, truth, *truth.distances, histogram, beta_squared);
  });
}

double boundary_accuracy(const Bytes& pred, std::uint8_t threshold, PreparedTruth& truth) {
  const auto view = image_view(truth.checked(pred));
  return without_gil([&] {
    if (!truth.bands) truth.bands.emplace(truth.bits());
    return truth.bands->mean_accuracy(BitMap(view, threshold), truth.bits());
  });
}

// The values, each a float or an array, fill the columns of the sums in turn.
bool add_to_sums(Array<double>& sums, const py::dict& values) {
  std::vector<double> terms;
  terms.reserve(sums.size() / 3);
  for (const auto [name, value] : values) {
    if (Array<double>::check_(value)) {
      const auto array = py::reinterpret_borrow<Array<double>>(value);
      terms.insert(terms.end(), array.data(), array.data() + array.size());
    } else {
      terms.push_back(value.cast<double>());
    }
  }
  require(sums.size() == 3 * std::ssize(terms), "sums must be rows of high, low and rest");
  return add_exactly(terms, sums.mutable_data(0), sums.mutable_data(1), sums.mutable_data(2));
}

template <class T>
Array<T> resized(const Array<T>& map, py::ssize_t height, py::ssize_t width) {
  const auto from = map_view(map);
  Array<T> result({height, width});
  const ImageView<T> to{result.mutable_data(), height, width};
  without_gil([&] { resize(from, to); });
  return result;
}

}  // namespace

void bind_foreground(py::module_ module) {
  module.attr("LEVELS") = levels;
  module.attr("THRESHOLDS") = thresholds;
  module.attr("ADAPTIVE") = int{adaptive};
  module.attr("HALF") = int{half};
  module.attr("STRETCHED_HALF") = int{stretched_half};

  py::class_<PreparedTruth>(module, "Truth")
      .def(py::init(&prepare_truth))
      .def_property_readonly("area", &Truth::area)
      .def("mask", [](const PreparedTruth& t) { return t.map.attr("__gt__")(t.threshold); });
  py::class_<Histogram>(module, "Histogram")
      .def("range", [](const Histogram& h) { return std::pair(h.range.low, h.range.high); })
      .def("moments", &moments_of)
      .def("counts", &counts_of);

  module.def("brightest_grey", &brightest_grey_of);
  module.def("histogram", &histogram_of);
  module.def("confusion_scores", &scores_of);
  module.def("binary_e_measure", &binary_e_measure);
  module.def("s_measure", &s_measure);
  module.def("weighted_f", &weighted_f_of);
  module.def("boundary_accuracy", &boundary_accuracy);
  module.def("add_exactly", &add_to_sums);
  module.def("resize", &resized<std::uint8_t>);
  module.def("resize", &resized<float>);
  bind_foreground_shapes(module);
  bind_foreground_video(module);
}

}  // namespace regionkit::bindings
