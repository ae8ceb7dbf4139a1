#include "regionkit/proposals/edge_weights.hpp"

#include <algorithm>
#include <utility>

#include "regionkit/proposals/kernels/blur.hpp"

namespace regionkit::proposals {

using std::ptrdiff_t;

Buffer<float> edge_weights(const AnyImage& image, const Blur& blur, int directions) {
  constexpr std::pair<int, int> offsets[] = {{1, 0}, {0, 1}, {1, 1}, {-1, 1}};
  const auto distances = simd::kernels<simd::BlurKernels>().distances;
  const auto [data, height, width, channels] = shape_of(image);
  Buffer<float> weights(height * width * directions);
  BlurredRows rows(image, blur);
  const Buffer<double> two_rows(2 * channels * width);
  double *row = &two_rows[0], *below = &two_rows[channels * width];
  rows.next(row);
  for (ptrdiff_t y = 0; y < height; ++y, std::swap(row, below)) {
    const bool is_last = y + 1 == height;
    if (!is_last) rows.next(below);
    float* out = &weights[y * directions * width];
    std::fill_n(out, directions * width, no_edge);
    for (int direction = 0; direction < (is_last ? 1 : directions); ++direction) {
      const auto [dx, dy] = offsets[direction];
      const ptrdiff_t x = dx < 0;
      distances(row + x, (dy ? below : row) + x + dx, channels, width, out + direction * width + x,
                width - (dx != 0));
    }
  }
  return weights;
}

}  // namespace regionkit::proposals
