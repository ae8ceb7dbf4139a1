#pragma once

#include <algorithm>

namespace regionkit {

// Pixel coordinates with exclusive ends, laid out as one row of an (N, 4) array.
template <class T>
struct Box {
  T x1, y1, x2, y2;

  T width() const { return x2 - x1; }
  T height() const { return y2 - y1; }
  double area() const { return static_cast<double>(width()) * height(); }
  bool operator==(const Box&) const = default;
};

// The smallest box around both.
template <class T>
Box<T> enclosing(const Box<T>& a, const Box<T>& b) {
  return {std::min(a.x1, b.x1), std::min(a.y1, b.y1), std::max(a.x2, b.x2), std::max(a.y2, b.y2)};
}

// Intersection over union; 0 for boxes that share no area.
template <class T>
double iou(const Box<T>& a, const Box<T>& b) {
  const Box<T> shared{std::max(a.x1, b.x1), std::max(a.y1, b.y1), std::min(a.x2, b.x2),
                      std::min(a.y2, b.y2)};
  if (shared.width() <= 0 || shared.height() <= 0) return 0;
  return shared.area() / (a.area() + b.area() - shared.area());
}

}  // namespace regionkit
