// What the bindings of a crowd's boxes share: columns in and out.
#pragma once

#include <limits>

#include "bindings/signals.hpp"
#include "regionkit/consensus/grouping.hpp"

namespace regionkit::bindings {

using Codes = Array<std::int32_t>;

inline std::span<const Box<double>> box_column(const Array<double>& boxes) {
  const auto column = box_span(boxes);
  check_input(std::ssize(column) < std::numeric_limits<std::int32_t>::max(), "too many boxes");
  return column;
}

inline std::span<const std::int32_t> code_column(const Codes& codes, std::size_t size,
                                                 std::int32_t least, std::int32_t count) {
  require(std::size_t(codes.size()) == size, "columns must have one length");
  const std::span column(codes.data(), size);
  bool in_range = true;
  for (const std::int32_t code : column) in_range &= (code >= least) & (code < count);
  require(in_range, "a code is out of range");
  return column;
}

// One array for each of the items' fields.
template <class Items, class Item, class... Fields>
py::tuple columns(const Items& items, Fields Item::*... fields) {
  const auto column = [&]<class Field>(Field Item::* field) {
    Array<Field> array(std::ssize(items));
    Field* out = array.mutable_data();
    for (const Item& item : items) *out++ = item.*field;
    return array;
  };
  return py::make_tuple(column(fields)...);
}

// Reads Python's `CrowdColumns`, which must outlive the result.
consensus::Crowd as_crowd(const py::object& source);

// Runs work(pacer) without the GIL, and names the image that has too many boxes.
template <class Work>
auto run_on_crowd(const py::object& source, Work work) {
  Pacer pacer = signal_pacer();
  try {
    return without_gil([&] { return work(pacer); });
  } catch (const consensus::TooManyOverlaps& error) {
    const py::object name = source.attr("images").attr("names")[py::int_(error.image)];
    const py::str message("image {}: {}, which is the limit. Are the image ids right?");
    throw std::invalid_argument(message.format(name, error.what()));
  }
}

void bind_agreement(py::module_ module);
void bind_ensemble(py::module_ module);

}  // namespace regionkit::bindings
