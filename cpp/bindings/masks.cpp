#include <pybind11/stl.h>

#include <algorithm>
#include <limits>

#include "bindings/bindings.hpp"
#include "bindings/signals.hpp"
#include "regionkit/masks/kernels/narrow.hpp"
#include "regionkit/masks/majority.hpp"
#include "regionkit/masks/staple.hpp"

namespace regionkit::bindings {
namespace {

using namespace masks;
using Bytes = Array<std::uint8_t>;

// Checks the masks and the two maps that are to be filled, and calls `merge` without the GIL.
template <class Count, class Merge>
auto on_stack(const std::vector<Bytes>& arrays, bool are_bools, const Bytes& merged,
              const Array<Count>& dissent, Merge merge) {
  require(!arrays.empty() && arrays.size() <= std::numeric_limits<Count>::max(),
          "a count holds the number of people");
  require(merged.size() > 0 && dissent.size() == merged.size(), "the maps have one size");
  check_input(merged.size() < std::numeric_limits<std::int32_t>::max(),
              "a mask may have at most 2,147,483,646 pixels");
  std::vector<const std::uint8_t*> pointers;
  for (const Bytes& array : arrays) {
    require(array.size() == merged.size(), "the masks have one size");
    pointers.push_back(array.data());
  }
  const Stack stack{pointers.data(), pointers.size(), static_cast<std::size_t>(merged.size()),
                    static_cast<std::uint8_t>(are_bools ? 1 : 255)};
  Pacer pacer = signal_pacer();
  return without_gil([&] { return merge(stack, pacer); });
}

// The labels, the pixels that each person drew of each, the scores, their means, and the ties.
py::tuple scored(Overlaps overlaps, py::ssize_t people, int void_label, int background) {
  Scores scores = score_people(overlaps, void_label, background);
  const py::ssize_t labels = std::ssize(overlaps.labels);
  const py::ssize_t classes = std::ssize(scores.by_label) / (3 * people);
  Array<double> drawn({labels, people});
  std::ranges::transform(overlaps.counted, drawn.mutable_data(), &Overlap::drawn);
  return py::make_tuple(to_array<std::uint8_t>(std::move(overlaps.labels), {labels}), drawn,
                        to_array<double>(std::move(scores.by_label), {3, people, classes}),
                        to_array<double>(std::move(scores.means), {3, people}), overlaps.tied);
}

template <class Count>
py::tuple by_majority(const std::vector<Bytes>& arrays, bool are_bools, int void_label,
                      int background, Bytes merged, Array<Count> dissent) {
  std::uint8_t* winners = merged.mutable_data();
  Count* against = dissent.mutable_data();
  const auto merge = [&](const Stack& stack, Pacer& pacer) {
    return majority(stack, void_label, winners, against, pacer);
  };
  return scored(on_stack(arrays, are_bools, merged, dissent, merge), std::ssize(arrays), void_label,
                background);
}

template <class Count>
py::tuple by_staple(const std::vector<Bytes>& arrays, bool are_bools, int void_label,
                    int background, Bytes merged, Array<Count> dissent) {
  std::uint8_t* winners = merged.mutable_data();
  Count* against = dissent.mutable_data();
  std::vector<Run> runs;
  Staple found =
      on_stack(arrays, are_bools, merged, dissent, [&](const Stack& stack, Pacer& pacer) {
        Patterns patterns = find_patterns(stack, pacer);
        Staple estimate = staple(patterns, void_label, pacer);
        paint(patterns, estimate.winners, winners);
        paint(patterns, estimate.dissent, against);
        runs = std::move(patterns.runs);
        return estimate;
      });
  const py::ssize_t people = std::ssize(arrays), labels = std::ssize(found.overlaps.labels);
  const py::ssize_t patterns = std::ssize(found.winners), run_count = std::ssize(runs);
  return py::make_tuple(scored(std::move(found.overlaps), people, void_label, background),
                        to_array<double>(std::move(found.rates), {people, labels, labels}),
                        to_array<double>(std::move(found.posteriors), {patterns, labels}),
                        to_array<std::int64_t>(std::move(runs), {run_count, 2}));
}

bool narrow(const py::array& labels, Bytes bytes) {
  const auto width = static_cast<unsigned>(labels.itemsize());
  const bool are_floats = labels.dtype().kind() == 'f';
  require(is_buffer(labels) && labels.size() == bytes.size(), "labels is a buffer like bytes");
  require(width >= (are_floats ? 4u : 2u) && width <= 8, "labels have a width with a kernel");
  const auto& kernels = simd::kernels<simd::NarrowKernels>();
  const auto kernel = are_floats ? kernels.floats[width / 8] : kernels.integers[width / 4];
  const void* items = labels.data();
  std::uint8_t* out = bytes.mutable_data();
  const auto count = static_cast<std::size_t>(bytes.size());
  return without_gil_if_long(count, [&] { return kernel(items, count, out); });
}

}  // namespace

void bind_masks(py::module_ module) {
  module.def("narrow", &narrow);
  module.def("majority", &by_majority<std::uint8_t>).def("majority", &by_majority<std::uint16_t>);
  module.def("staple", &by_staple<std::uint8_t>).def("staple", &by_staple<std::uint16_t>);
}

}  // namespace regionkit::bindings
