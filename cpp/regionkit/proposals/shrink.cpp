#include "regionkit/proposals/shrink.hpp"

#include <algorithm>
#include <functional>
#include <vector>

namespace regionkit::proposals {
namespace {

using std::ptrdiff_t;

template <int channels>
void average_cells(ByteView image, ByteImage& small) {
  std::vector<ptrdiff_t> lefts(small.width + 1);
  for (ptrdiff_t x = 0; x <= small.width; ++x) lefts[x] = cell_start(x, small.width, image.width);
  std::vector<std::uint32_t> columns(image.width * channels);
  std::vector<std::int64_t> before(columns.size() + channels);  // the columns to the left, summed
  for (ptrdiff_t y = 0; y < small.height; ++y) {
    const ptrdiff_t top = cell_start(y, small.height, image.height);
    const ptrdiff_t bottom = cell_start(y + 1, small.height, image.height);
    std::copy_n(image.row(top), columns.size(), columns.begin());
    for (ptrdiff_t source = top + 1; source < bottom; ++source) {
      std::transform(columns.begin(), columns.end(), image.row(source), columns.begin(),
                     std::plus());
    }
    for (std::size_t at = 0; at < columns.size(); ++at) {
      before[at + channels] = before[at] + columns[at];
    }
    std::uint8_t* out = small.row(y);
    for (ptrdiff_t x = 0, width = small.width; x < width; ++x) {
      const std::int64_t *left = &before[lefts[x] * channels],
                         *right = &before[lefts[x + 1] * channels];
      const double area = (bottom - top) * (lefts[x + 1] - lefts[x]);
      for (int c = 0; c < channels; ++c) {
        *out++ = static_cast<int>((right[c] - left[c]) / area + 0.5);
      }
    }
  }
}

}  // namespace

Placement::Placement(Shape small, const Box<std::int32_t>& frame) {
  for (std::int32_t x = 0; x <= small.width; ++x) {
    xs_.push_back(frame.x1 + cell_start(x, small.width, frame.width()));
  }
  for (std::int32_t y = 0; y <= small.height; ++y) {
    ys_.push_back(frame.y1 + cell_start(y, small.height, frame.height()));
  }
}

ByteImage shrink(ByteView image, double factor) {
  const Shape shape = shrunk(Shape::of(image), factor);
  ByteImage small(shape.height, shape.width, image.channels);
  if (factor <= 1) {
    std::copy_n(image.data, small.bytes.size(), small.row(0));
  } else {
    (image.channels == 1 ? average_cells<1> : average_cells<3>)(image, small);
  }
  return small;
}

ByteImage cropped(ByteView image, const Box<std::int32_t>& box) {
  ByteImage part(box.height(), box.width(), image.channels);
  for (ptrdiff_t y = 0; y < part.height; ++y) {
    std::copy_n(image.row(box.y1 + y) + box.x1 * image.channels, part.width * part.channels,
                part.row(y));
  }
  return part;
}

}  // namespace regionkit::proposals
