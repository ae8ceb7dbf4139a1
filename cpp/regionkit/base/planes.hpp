// Walks two arrays of one shape, with any strides, as a series of two-dimensional planes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <span>

namespace regionkit {

using Shape = std::span<const std::ptrdiff_t>;
constexpr std::size_t max_axes = 64;  // NumPy's limit

// An array's first item, and the bytes from one item to the next along each axis.
struct Strided {
  const void* data;
  const std::ptrdiff_t* strides;
};

struct Plane {
  const std::byte* data;
  std::ptrdiff_t rows, columns, row_stride, column_stride;

  Plane transposed() const { return {data, columns, rows, column_stride, row_stride}; }
};

// Calls visit(plane of a, plane of b) until it returns false, and tells whether it never did. The
// columns run along the axis on which b is densest, and the rows along that on which a is, or along
// the longest axis if the planes would be tiny.
template <class Visit>
bool for_each_plane(Shape shape, Strided a, Strided b, Visit visit) {
  struct Axis {
    std::ptrdiff_t size, a, b;
  } axes[max_axes];
  // Along a broadcast axis, the other array's stride decides. If both are 0, it wraps to the
  // largest.
  const auto sparseness = [](std::ptrdiff_t stride, std::ptrdiff_t other) {
    return std::size_t(std::abs(stride ? stride : other)) - 1;
  };
  Axis* end = axes;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    if (shape[i] != 1) *end++ = {shape[i], a.strides[i], b.strides[i]};
  }
  std::ranges::sort(axes, end, {}, [&](Axis axis) { return sparseness(axis.b, axis.a); });

  Axis* last = axes;  // axes that continue one another in both arrays become one
  if (end == axes) *last = {1, 0, 0};
  for (Axis* axis = axes + 1; axis < end; ++axis) {
    if (axis->a == last->a * last->size && axis->b == last->b * last->size) {
      last->size *= axis->size;
    } else {
      *++last = *axis;
    }
  }
  if (last == axes) *++last = {1, 0, 0};
  const std::span others(axes + 1, last + 1);
  auto rows =
      std::ranges::min_element(others, {}, [&](Axis axis) { return sparseness(axis.a, axis.b); });
  if (rows->size * axes[0].size < 32) rows = std::ranges::max_element(others, {}, &Axis::size);
  std::swap(axes[1], *rows);

  const Axis across = axes[0], down = axes[1];
  const auto walk = [&](auto& self, const Axis* axis, const std::byte* in_a,
                        const std::byte* in_b) -> bool {
    if (axis == axes + 1) {
      return visit(Plane{in_a, down.size, across.size, down.a, across.a},
                   Plane{in_b, down.size, across.size, down.b, across.b});
    }
    for (std::ptrdiff_t i = 0; i < axis->size; ++i) {
      if (!self(self, axis - 1, in_a + i * axis->a, in_b + i * axis->b)) return false;
    }
    return true;
  };
  return walk(walk, last, static_cast<const std::byte*>(a.data),
              static_cast<const std::byte*>(b.data));
}

}  // namespace regionkit
