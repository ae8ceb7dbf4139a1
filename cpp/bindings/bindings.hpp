// What every binding file needs: arrays in and out, and its entry point.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <memory>
#include <utility>
#include <vector>

#include "regionkit/base/image_view.hpp"

namespace regionkit::bindings {

namespace py = pybind11;

template <class T>
using Array = py::array_t<T, py::array::c_style>;

// An array argument that is never converted: pybind11 would turn 300 into 44 without a word.
inline py::arg exact(const char* name) { return py::arg(name).noconvert(); }

inline void require(bool condition, const char* message) {
  if (!condition) throw py::value_error(message);
}

template <class T>
ImageView<const T> image_view(const Array<T>& image) {
  require(image.ndim() == 2 || image.ndim() == 3, "an image has two or three axes");
  return {image.data(), image.shape(0), image.shape(1), image.ndim() == 3 ? image.shape(2) : 1};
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

void bind_simd(py::module_ module);
void bind_png(py::module_ module);
void bind_semantic(py::module_ module);
void bind_foreground(py::module_ module);
void bind_proposals(py::module_ module);
void bind_recall(py::module_ module);
void bind_consensus(py::module_ module);
void bind_tables(py::module_ module);

}  // namespace regionkit::bindings
