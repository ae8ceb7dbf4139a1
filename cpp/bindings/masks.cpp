#include <pybind11/stl.h>

#include "bindings/bindings.hpp"
#include "bindings/signals.hpp"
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

py::tuple to_tuple(Scores scores, py::ssize_t people) {
  const py::ssize_t labels = std::ssize(scores.labels);
  return py::make_tuple(to_array<std::uint8_t>(std::move(scores.labels), {labels}),
                        to_array<double>(std::move(scores.overlaps), {labels, people, 3}),
                        scores.tied);
}

template <class Count>
py::tuple by_majority(const std::vector<Bytes>& arrays, bool are_bools, int void_label,
                      Bytes merged, Array<Count> dissent) {
  std::uint8_t* winners = merged.mutable_data();
  Count* against = dissent.mutable_data();
  const auto merge = [&](const Stack& stack, Pacer& pacer) {
    return majority(stack, void_label, winners, against, pacer);
  };
  return to_tuple(on_stack(arrays, are_bools, merged, dissent, merge), std::ssize(arrays));
}

template <class Count>
py::tuple by_staple(const std::vector<Bytes>& arrays, bool are_bools, int void_label, Bytes merged,
                    Array<Count> dissent) {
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
  const py::ssize_t people = std::ssize(arrays), labels = std::ssize(found.scores.labels);
  const py::ssize_t patterns = std::ssize(found.winners), run_count = std::ssize(runs);
  return py::make_tuple(to_tuple(std::move(found.scores), people),
                        to_array<double>(std::move(found.expected), {people, labels, labels}),
                        to_array<double>(std::move(found.posteriors), {patterns, labels}),
                        to_array<std::int64_t>(std::move(runs), {run_count, 2}), found.iterations);
}

}  // namespace

void bind_masks(py::module_ module) {
  module.def("majority", &by_majority<std::uint8_t>).def("majority", &by_majority<std::uint16_t>);
  module.def("staple", &by_staple<std::uint8_t>).def("staple", &by_staple<std::uint16_t>);
}

}  // namespace regionkit::bindings
