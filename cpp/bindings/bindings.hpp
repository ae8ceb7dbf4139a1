// What every binding file needs: arrays in and out, and its entry point.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

#include "regionkit/base/box.hpp"
#include "regionkit/base/image_view.hpp"
#include "regionkit/base/planes.hpp"

namespace regionkit::bindings {

namespace py = pybind11;

// As an argument, this takes only a contiguous array of T. Its base would convert any other, and
// turn 300 into 44 without a word.
template <class T>
struct Array : py::array_t<T, py::array::c_style> {
  using py::array_t<T, py::array::c_style>::array_t;
};

// For what the Python side has already checked, so that a failure is a bug of ours.
inline void require(bool condition, const char* message) {
  if (!condition) throw py::value_error(message);
}

// For what a user's input must satisfy.
inline void check_input(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

// Not a subclass, such as a masked array, whose items may mean something else.
inline bool is_plain_array(py::handle object) {
  return Py_TYPE(object.ptr()) == py::detail::npy_api::get().PyArray_Type_;
}

inline bool is_buffer(const py::array& array) {
  constexpr int flags = py::array::c_style | int{py::detail::npy_api::NPY_ARRAY_ALIGNED_};
  return (array.flags() & flags) == flags;
}

inline Shape shape_of(const py::array& array) {
  return {array.shape(), static_cast<std::size_t>(array.ndim())};
}

template <class T>
ImageView<const T> image_view(const Array<T>& image) {
  require(image.ndim() == 2 || image.ndim() == 3, "an image has two or three axes");
  return {image.data(), image.shape(0), image.shape(1), image.ndim() == 3 ? image.shape(2) : 1};
}

inline std::span<const Box<double>> box_span(const Array<double>& boxes) {
  require(boxes.ndim() == 2 && boxes.shape(1) == 4, "boxes must have shape (N, 4)");
  return {reinterpret_cast<const Box<double>*>(boxes.data()), std::size_t(boxes.shape(0))};
}

// Hands a vector to NumPy without a copy. Item may be a plain struct of T, such as Box<T>.
template <class T, class Item>
Array<T> to_array(std::vector<Item>&& items, std::vector<py::ssize_t> shape) {
  auto owned = std::make_unique<std::vector<Item>>(std::move(items));
  const py::capsule owner(owned.get(), [](void* p) { delete static_cast<std::vector<Item>*>(p); });
  return Array<T>(std::move(shape), reinterpret_cast<const T*>(owned.release()->data()), owner);
}

template <class Work>
auto without_gil(Work work) {
  const py::gil_scoped_release released;
  return work();
}

// Where threads compete, taking the GIL back costs more than a pass over a few thousand items.
template <class Work>
auto without_gil_if_long(std::size_t items, Work work) {
  return items > 16384 ? without_gil(work) : work();
}

void bind_arrays(py::module_ module);
void bind_simd(py::module_ module);
void bind_png(py::module_ module);
void bind_tiff(py::module_ module);
void bind_semantic(py::module_ module);
void bind_logits(py::module_ module);
void bind_one_hot(py::module_ module);
void bind_surfaces(py::module_ module);
void bind_foreground(py::module_ module);
void bind_proposals(py::module_ module);
void bind_recall(py::module_ module);
void bind_consensus(py::module_ module);
void bind_masks(py::module_ module);
void bind_tables(py::module_ module);

}  // namespace regionkit::bindings

template <class T>
struct pybind11::detail::handle_type_name<regionkit::bindings::Array<T>>
    : handle_type_name<array_t<T>> {};
