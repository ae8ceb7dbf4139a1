// A truth map, in the forms that the measures read. It is made once for any number of predictions.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "regionkit/base/box.hpp"
#include "regionkit/foreground/runs.hpp"

namespace regionkit::foreground {

// Pixel numbers stay within 32 bits, and what is kept for each row or column stays small.
constexpr std::ptrdiff_t max_pixels = 2'000'000'000, max_side = 1'000'000;

// One value for the truth's background, and one for its foreground.
template <class T>
struct PerClass {
  T background, foreground;
};

// The map split after the foreground's centroid: top left, top right, bottom left, bottom right.
template <class T>
using Quadrants = std::array<PerClass<T>, 4>;

// The highest level below 255. The search stops at any from 128 on, which shows a soft edge.
int brightest_grey(ImageView<const std::uint8_t> map);

class Truth {
 public:
  explicit Truth(BitMap bits);

  const BitMap& bits() const { return bits_; }
  std::ptrdiff_t pixels() const { return bits_.height() * bits_.width(); }
  std::ptrdiff_t area() const { return area_; }

  // The box around the foreground, if there is any.
  Box<std::ptrdiff_t> bounds() const { return bounds_; }

  const Runs& runs() const { return runs_; }
  std::span<const Span> runs(std::ptrdiff_t y) const { return runs_.in_row(y); }

  // The runs of each class in each quadrant. Every pixel is in exactly one.
  const Quadrants<std::vector<Span>>& spans() const { return spans_; }

 private:
  void split_at(std::uint32_t split_y, std::uint32_t split_x);

  BitMap bits_;
  Runs runs_;
  std::ptrdiff_t area_ = 0;
  Box<std::ptrdiff_t> bounds_;
  Quadrants<std::vector<Span>> spans_;
};

}  // namespace regionkit::foreground
