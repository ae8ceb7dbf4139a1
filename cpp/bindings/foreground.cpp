#include <pybind11/native_enum.h>
#include <pybind11/stl.h>

#include <optional>

#include "bindings/bindings.hpp"
#include "regionkit/foreground/binary_pair.hpp"
#include "regionkit/foreground/boundary_accuracy.hpp"
#include "regionkit/foreground/exact_sums.hpp"
#include "regionkit/foreground/resize.hpp"
#include "regionkit/foreground/s_measure.hpp"
#include "regionkit/foreground/weighted_f.hpp"

namespace regionkit::bindings {
namespace {

using namespace foreground;
using Bytes = Array<std::uint8_t>;

// A truth, and what the measures have worked out from it so far. For one thread at a time.
struct PreparedTruth {
  Truth truth;
  std::optional<Surroundings> surroundings = {};
  std::optional<BoundaryBands> bands = {};

  template <class T>
  ImageView<const T> checked(const Array<T>& pred) const {
    const BitMap& bits = truth.bits();
    require(pred.ndim() == 2 && pred.shape(0) == bits.height() && pred.shape(1) == bits.width(),
            "pred must have the shape of truth");
    return image_view(pred);
  }
};

template <class T>
ImageView<const T> map_view(const Array<T>& map) {
  require(map.ndim() == 2 && map.size() > 0, "a map has two axes and at least one pixel");
  check_input(map.size() <= max_pixels && std::max(map.shape(0), map.shape(1)) <= max_side,
              "a map may have at most 2,000,000,000 pixels, and 1,000,000 along a side");
  return image_view(map);
}

PreparedTruth prepare_truth(const Bytes& mask, std::uint8_t threshold) {
  const auto view = map_view(mask);
  return without_gil([&] { return PreparedTruth{Truth(BitMap(view, threshold))}; });
}

int brightest_grey_of(const Bytes& mask) {
  const auto view = map_view(mask);
  return without_gil_if_long(mask.size() / 64, [&] { return brightest_grey(view); });
}

double boundary_accuracy(const Bytes& pred, std::uint8_t threshold, PreparedTruth& prepared) {
  const auto view = prepared.checked(pred);
  return without_gil([&] {
    if (!prepared.bands) prepared.bands.emplace(prepared.truth.bits());
    return prepared.bands->mean_accuracy(BitMap(view, threshold), prepared.truth.bits());
  });
}

using AnyMap = std::variant<Bytes, Array<float>, Array<std::uint64_t>, Array<double>,
                            Array<std::uint32_t>, Array<std::uint16_t>>;

py::tuple binary_e_measure(const AnyMap& pred, const AnyMap& truth, bool over_all_pixels) {
  const auto pixels = [](const auto& map) { return std::pair(AnyPixels(map.data()), map.size()); };
  const auto a = std::visit(pixels, pred), b = std::visit(pixels, truth);
  require(a.second == b.second, "pred must have the size of truth");
  const auto pair = without_gil([&] { return count_binary_pair(a.first, b.first, a.second); });
  double score;
  score_counts(CountScore::e, {&pair.counts, 1}, {0, over_all_pixels, 0}, &score);
  return py::make_tuple(score, pair.pred_level, pair.truth_level);
}

Array<double> counts_by_cut(const Tally& tally) {
  Array<double> counts({cuts, 4});
  auto* rows = reinterpret_cast<Counts*>(counts.mutable_data());
  for (int cut = 0; cut < cuts; ++cut) rows[cut] = tally.counts(cut);
  return counts;
}

Array<double> count_scores(const Array<double>& counts, const std::vector<CountScore>& kinds,
                           double beta_squared, bool e_over_all_pixels, double empty_overlap) {
  require(counts.ndim() == 2 && counts.shape(1) == 4, "counts must be rows of tp, fp, tn and fn");
  const std::span rows(reinterpret_cast<const Counts*>(counts.data()), counts.shape(0));
  Array<double> scores({std::ssize(kinds), std::ssize(rows)});
  for (std::size_t k = 0; k < kinds.size(); ++k) {
    score_counts(kinds[k], rows, {beta_squared, e_over_all_pixels, empty_overlap},
                 scores.mutable_data() + k * rows.size());
  }
  return scores;
}

void add_to_sums(Array<std::int64_t>& sums, const Array<double>& scores) {
  require(sums.size() == 2 * scores.size(), "sums must have two numbers for each score");
  add_exactly({scores.data(), scores.data() + scores.size()},
              reinterpret_cast<ExactSum*>(sums.mutable_data()));
}

template <class T>
Array<T> resized(const Array<T>& map, py::ssize_t height, py::ssize_t width) {
  const auto from = map_view(map);
  Array<T> result({height, width});
  const ImageView<T> to{result.mutable_data(), height, width};
  without_gil([&] { resize(from, to); });
  return result;
}

template <class T>
Tally tally_of(const Array<T>& pred, const PreparedTruth& prepared, double unit, bool stretch,
               bool any_range) {
  const T* pixels = prepared.checked(pred).data;
  return without_gil([&] { return tally(pixels, prepared.truth, {unit, stretch, any_range}); });
}

template <class T>
double weighted_f_of(const Array<T>& pred, PreparedTruth& prepared, const Tally& tally,
                     double beta_squared) {
  const T* pixels = prepared.checked(pred).data;
  if (prepared.truth.area() == 0) return 0;
  return without_gil([&] {
    if (!prepared.surroundings) prepared.surroundings.emplace(prepared.truth);
    return weighted_f(pixels, prepared.truth, *prepared.surroundings, tally, beta_squared);
  });
}

template <class... Types>
void bind_soft_maps(py::module_ module) {
  (module.def("tally", &tally_of<Types>), ...);
  (module.def("weighted_f", &weighted_f_of<Types>), ...);
}

}  // namespace

void bind_foreground(py::module_ module) {
  py::native_enum<CountScore>(module, "CountScore", "enum.Enum")
      .value("e", CountScore::e)
      .value("f", CountScore::f)
      .value("precision", CountScore::precision)
      .value("recall", CountScore::recall)
      .value("iou", CountScore::iou)
      .value("dice", CountScore::dice)
      .value("specificity", CountScore::specificity)
      .value("fpr", CountScore::fpr)
      .value("accuracy", CountScore::accuracy)
      .value("ber", CountScore::ber)
      .value("kappa", CountScore::kappa)
      .finalize();
  module.attr("LEVELS") = levels;
  module.attr("ADAPTIVE_CUT") = adaptive_cut;
  module.attr("HALF_CUT") = half_cut;
  module.attr("STRETCHED_HALF_CUT") = stretched_half_cut;
  module.attr("CUTS") = cuts;

  py::class_<PreparedTruth>(module, "Truth")
      .def(py::init(&prepare_truth))
      .def_property_readonly("area", [](const PreparedTruth& self) { return self.truth.area(); });
  py::class_<Tally>(module, "Tally")
      .def("range", [](const Tally& self) { return std::pair(self.range.low, self.range.high); })
      .def("mean", &Tally::mean)
      .def("mae", &Tally::mean_absolute_error)
      .def("s_measure", &s_measure)
      .def("counts", &counts_by_cut);

  bind_soft_maps<std::uint8_t, float, double, std::uint16_t>(module);
  module.def("resize", &resized<std::uint8_t>);
  module.def("resize", &resized<float>);
  module.def("binary_e_measure", &binary_e_measure);
  module.def("brightest_grey", &brightest_grey_of);
  module.def("boundary_accuracy", &boundary_accuracy);
  module.def("count_scores", &count_scores);
  module.def("add_exactly", &add_to_sums);
}

}  // namespace regionkit::bindings
