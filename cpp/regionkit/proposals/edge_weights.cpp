#include "regionkit/proposals/edge_weights.hpp"

#include <algorithm>
#include <utility>

#include "regionkit/proposals/kernels/blur.hpp"

namespace regionkit::proposals {
namespace {

using std::ptrdiff_t;

struct Step {
  int across, down;
};
constexpr Step steps[] = {{1, 0}, {0, 1}, {1, 1}, {-1, 1}};

void weigh_by_rows(const AnyImage& image, const Blur& blur, int directions, float* weights) {
  BlurredRows rows(image, blur);
  const auto distances = simd::kernels<simd::BlurKernels>().distances;
  const ptrdiff_t width = rows.width, size = rows.channels * width;
  const Buffer<double> both(2 * size);
  double *row = &both[0], *below = &both[size];
  rows.next(row);
  for (ptrdiff_t y = 0; y < rows.height; ++y, std::swap(row, below)) {
    const bool is_last = y + 1 == rows.height;
    if (!is_last) rows.next(below);
    float* out = weights + y * directions * width;
    std::fill_n(out, directions * width, no_edge);
    for (int direction = 0; direction < (is_last ? 1 : directions); ++direction) {
      const auto [across, down] = steps[direction];
      const ptrdiff_t x = across < 0;
      distances(row + x, (down ? below : row) + x + across, rows.channels, width,
                out + direction * width + x, width - (across != 0));
    }
  }
}

void weigh_by_columns(const AnyImage& image, const Blur& blur, int directions, float* weights) {
  const auto [data, height, width, channels] = shape_of(image);
  const auto distances = simd::kernels<simd::BlurKernels>().distances;
  std::fill_n(weights, height * directions * width, no_edge);
  const ptrdiff_t band = std::min<ptrdiff_t>(height, 128 + 16 * blur.radius);
  const Buffer<float> found(band);
  for (ptrdiff_t top = 0; top < height; top += band) {
    const ptrdiff_t count = std::min(band + 1, height - top), length = count + 2 * blur.radius;
    const Buffer<double> columns = blurred_columns(image, blur, top, count);
    for (int direction = 0; direction < directions; ++direction) {
      const auto [across, down] = steps[direction];
      const ptrdiff_t size = std::min(band, count - down);
      for (ptrdiff_t x = across < 0; x < width - (across > 0); ++x) {
        const double* column = &columns[x * channels * length];
        distances(column, column + across * channels * length + down, channels, length,
                  found.begin(), size);
        float* out = weights + (top * directions + direction) * width + x;
        for (ptrdiff_t y = 0; y < size; ++y) out[y * directions * width] = found[y];
      }
    }
  }
}

}  // namespace

Buffer<float> edge_weights(const AnyImage& image, const Blur& blur, int directions) {
  const auto [data, height, width, channels] = shape_of(image);
  Buffer<float> weights(height * width * directions);
  // Short rows cost more in calls than in arithmetic, but columns cost a margin of `radius` rows.
  const bool is_narrow = width <= 32 && width <= 2 * height && width * blur.radius <= 32 * height;
  (is_narrow ? weigh_by_columns : weigh_by_rows)(image, blur, directions, weights.begin());
  return weights;
}

}  // namespace regionkit::proposals
