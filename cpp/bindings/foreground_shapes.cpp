// The measures that look at shapes, and so need more of a prediction than its histogram.
#include "bindings/foreground.hpp"
#include "bindings/signals.hpp"
#include "regionkit/foreground/context_measure.hpp"
#include "regionkit/foreground/grey_band.hpp"
#include "regionkit/foreground/hce/correction_effort.hpp"
#include "regionkit/foreground/hce/skeleton.hpp"

namespace regionkit::bindings {
namespace {

using namespace foreground;

SoftMap soft_map(const py::array& pred, const PreparedTruth& truth, const Histogram& histogram) {
  return {typed(truth.checked(pred), SoftPixels()), pred.shape(0), pred.shape(1), histogram};
}

Threshold named_threshold(int threshold) {
  require(threshold >= levels && threshold < thresholds, "not a named threshold");
  return static_cast<Threshold>(threshold);
}

std::int64_t effort_of(const BitMap& pred, PreparedTruth& truth, int relax, double tolerance) {
  Pacer pacer = signal_pacer();
  if (!truth.skeleton) truth.skeleton = skeleton(truth.bits(), pacer);
  return correction_effort(pred, truth.bits(), *truth.skeleton, relax, tolerance, pacer);
}

std::int64_t effort_above(const Bytes& pred, std::uint8_t level, PreparedTruth& truth, int relax,
                          double tolerance) {
  const auto view = image_view(truth.checked(pred));
  return without_gil([&] { return effort_of(BitMap(view, level), truth, relax, tolerance); });
}

std::int64_t effort_at(const py::array& pred, PreparedTruth& truth, const Histogram& histogram,
                       int threshold, int relax, double tolerance) {
  const SoftMap map = soft_map(pred, truth, histogram);
  const Threshold named = named_threshold(threshold);
  return without_gil([&] { return effort_of(map.selected(named), truth, relax, tolerance); });
}

const EdgeGrids& edge_grids(PreparedTruth& truth) {
  return truth.edge_grids ? *truth.edge_grids : truth.edge_grids.emplace(truth.bits());
}

Array<double> grid_shares(const py::array& pred, PreparedTruth& truth, const Histogram& histogram,
                          int threshold) {
  const SoftMap map = soft_map(pred, truth, histogram);
  const Threshold named = named_threshold(threshold);
  const auto shares = without_gil([&] { return edge_grids(truth).shares(map.selected(named)); });
  return Array<double>(grids, shares.data());
}

Array<double> grid_share_curves(const py::array& pred, PreparedTruth& truth,
                                const Histogram& histogram) {
  const SoftMap map = soft_map(pred, truth, histogram);
  return to_array<double>(without_gil([&] { return edge_grids(truth).shares(map); }),
                          {levels + 1, grids});
}

std::span<const Frame> frames_of(PreparedTruth& truth) {
  return truth.frames ? *truth.frames : truth.frames.emplace(object_frames(truth));
}

// The counts of up to `most` frames from the first. PySODMetrics takes all of a black
// frame's map as foreground at the adaptive threshold.
Array<double> frame_counts(const py::array& pred, PreparedTruth& truth, const Histogram& histogram,
                           std::size_t first, std::size_t most, bool black_is_all) {
  const SoftMap map = soft_map(pred, truth, histogram);
  auto counts = without_gil([&] {
    const auto frames = frames_of(truth);
    std::vector<Counts> rows;
    for (std::size_t at = first; at < std::min(first + most, frames.size()); ++at) {
      const Histogram framed = frame_histogram(map, truth, frames[at]);
      const bool is_all =
          black_is_all && (framed.whole.background + framed.whole.foreground).mean == 0;
      for (int t = 0; t < thresholds; ++t)
        rows.push_back(framed.counts(is_all && t == adaptive ? 0 : t));
    }
    return rows;
  });
  const py::ssize_t frames = counts.size() / thresholds;
  return to_array<double>(std::move(counts), {frames, thresholds, 4});
}

double framed_mae(const py::array& pred, PreparedTruth& truth, const Histogram& histogram) {
  const SoftMap map = soft_map(pred, truth, histogram);
  Pacer pacer = signal_pacer();
  return without_gil([&] { return size_invariant_mae(map, truth, frames_of(truth), pacer); });
}

double context_of(const py::array& pred, PreparedTruth& truth, const Histogram& histogram,
                  double alpha, double beta_squared) {
  const SoftMap map = soft_map(pred, truth, histogram);
  Pacer pacer = signal_pacer();
  return without_gil([&] {
    auto& filter = truth.context_filter;
    if (!filter || filter->alpha() != alpha) filter.emplace(truth, alpha);
    return context_measure(map, truth, *filter, beta_squared, pacer);
  });
}

Histogram band_histogram(const py::array& pred, PreparedTruth& truth, const Histogram& of_pred) {
  const SoftMap map = soft_map(pred, truth, of_pred);
  const std::uint8_t* mask = truth.map.data();
  return without_gil([&] {
    if (!truth.inner_band) {
      const Buffer<std::uint8_t> band(map.size());
      std::transform(mask, mask + map.size(), band.begin(),
                     [level = truth.threshold](std::uint8_t value) { return value > level; });
      keep_band({band.begin(), map.height, map.width});
      truth.inner_band.emplace(BitMap({band.begin(), map.height, map.width}, 0));
    }
    const auto band = map.level_map();
    keep_band({band.begin(), map.height, map.width});
    return histogram(band.begin(), *truth.inner_band, {255, false, false});
  });
}

}  // namespace

void bind_foreground_shapes(py::module_ module) {
  module.attr("GRIDS") = grids;
  module.def("correction_effort_above", &effort_above);
  module.def("correction_effort_at", &effort_at);
  module.def("grid_shares", &grid_shares);
  module.def("grid_share_curves", &grid_share_curves);
  module.def("frame_counts", &frame_counts);
  module.def("size_invariant_mae", &framed_mae);
  module.def("context_measure", &context_of);
  module.def("band_histogram", &band_histogram);
}

}  // namespace regionkit::bindings
