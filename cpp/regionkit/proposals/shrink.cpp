#include "regionkit/proposals/shrink.hpp"

#include <algorithm>
#include <vector>

namespace regionkit::proposals {

using std::ptrdiff_t;

Picture shrink(PictureView picture, ptrdiff_t height, ptrdiff_t width) {
  const ptrdiff_t channels = picture.channels;
  std::vector<ptrdiff_t> lefts(width + 1);
  for (ptrdiff_t x = 0; x <= width; ++x) lefts[x] = cell_start(x, width, picture.width);

  Picture small(height, width, channels);
  std::vector<std::uint64_t> columns(picture.width * channels);
  for (ptrdiff_t y = 0; y < height; ++y) {
    const ptrdiff_t top = cell_start(y, height, picture.height);
    const ptrdiff_t bottom = cell_start(y + 1, height, picture.height);
    std::ranges::fill(columns, 0);
    for (ptrdiff_t source = top; source < bottom; ++source) {
      std::transform(columns.begin(), columns.end(), picture.row(source), columns.begin(),
                     std::plus());
    }
    std::uint8_t* out = small.row(y);
    for (ptrdiff_t x = 0; x < width; ++x) {
      const std::uint64_t area = (bottom - top) * (lefts[x + 1] - lefts[x]);
      for (ptrdiff_t c = 0; c < channels; ++c) {
        std::uint64_t sum = area / 2;
        for (ptrdiff_t at = lefts[x]; at < lefts[x + 1]; ++at) sum += columns[at * channels + c];
        *out++ = static_cast<std::uint8_t>(sum / area);
      }
    }
  }
  return small;
}

}  // namespace regionkit::proposals
