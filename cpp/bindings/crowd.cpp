#include "bindings/crowd.hpp"

namespace regionkit::bindings {
namespace {

// Never a copy, which would not outlive the spans of it.
template <class T>
Array<T> array_at(const py::object& owner, const char* name) {
  const py::object value = owner.attr(name);
  require(py::isinstance<Array<T>>(value), "a column has the wrong type");
  return py::reinterpret_borrow<Array<T>>(value);
}

}  // namespace

consensus::Crowd as_crowd(const py::object& source) {
  const auto count = [&](const char* ids) {
    return static_cast<std::int32_t>(py::len(source.attr(ids).attr("names")));
  };
  const auto codes = [&](const char* ids) {
    return array_at<std::int32_t>(source.attr(ids), "codes");
  };
  const auto boxes = box_column(array_at<double>(source, "boxes"));
  const Array<double> rotated = array_at<double>(source, "rotated");
  const std::size_t rows = boxes.size(), viewings = codes("seen_images").size();
  require(rotated.size() == 0 || std::size_t(rotated.size()) == 8 * rows,
          "columns must have one length");
  const std::int32_t images = count("images"), people = count("people"), labels = count("labels");
  return {boxes,
          {reinterpret_cast<const consensus::Quadrilateral*>(rotated.data()),
           std::size_t(rotated.size()) / 8},
          code_column(codes("images"), rows, 0, images),
          code_column(codes("people"), people ? rows : 0, 0, people),
          code_column(codes("labels"), labels ? rows : 0, consensus::none, labels),
          code_column(codes("seen_images"), viewings, 0, images),
          code_column(codes("seen_people"), viewings, 0, people),
          images,
          people,
          labels};
}

}  // namespace regionkit::bindings
