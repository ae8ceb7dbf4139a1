#include "regionkit/proposals/blur.hpp"

#include <algorithm>

#include "regionkit/proposals/kernels/blur.hpp"

namespace regionkit::proposals {
namespace {

using std::ptrdiff_t;

// e^x for x >= 0, by its Taylor series: the last digit of std::exp depends on the CPU.
double exponential(double x) {
  double sum = 0, term = 1;
  for (int n = 1; sum + term > sum; ++n) {
    sum += term;
    term *= x / n;
  }
  return sum;
}

// Half of a Gaussian kernel, from the centre outwards. The whole kernel sums to `gain`.
std::vector<double> gaussian_taps(const Blur& blur, double gain) {
  std::vector<double> taps(blur.radius + 1, 1);
  double total = 1;
  for (int d = 1; d <= blur.radius; ++d) {
    taps[d] = 1 / exponential(0.5 * d * d / (blur.sigma * blur.sigma));
    total += 2 * taps[d];
  }
  for (double& tap : taps) tap *= gain / total;
  return taps;
}

ptrdiff_t mirrored(ptrdiff_t index, ptrdiff_t size, const Blur& blur) {
  if (index < 0) index = -index - blur.repeats_edge;
  if (index < size) return index;
  if (size == 1) return 0;
  const ptrdiff_t period = 2 * (size - 1 + blur.repeats_edge);
  index %= period;
  return index < size ? index : period - index - blur.repeats_edge;
}

// Blurs `size` values along one axis. line(d) points to the values that are d pixels away.
void convolve(const double* taps, int radius, auto line, double* out, ptrdiff_t size) {
  const double* lines[2 * max_radius + 1];
  for (int d = -radius; d <= radius; ++d) lines[radius + d] = line(d);
  simd::kernels<simd::BlurKernels>().convolve(&lines[radius], taps, radius, out, size);
}

template <class T>
void split(ImageView<const T> image, ptrdiff_t y, double* planes, ptrdiff_t stride) {
  const T* pixels = image.row(y);
  if constexpr (sizeof(T) == 1) {
    if (image.channels == 3) {
      return simd::kernels<simd::BlurKernels>().split_rgb(pixels, image.width, planes, stride);
    }
  }
  for (ptrdiff_t c = 0; c < image.channels; ++c) {
    for (ptrdiff_t x = 0; x < image.width; ++x) {
      planes[c * stride + x] = pixels[x * image.channels + c];
    }
  }
}

}  // namespace

BlurredRows::BlurredRows(const AnyImage& image, const Blur& blur)
    : height(shape_of(image).height),
      width(shape_of(image).width),
      channels(shape_of(image).channels),
      image_(image),
      blur_(blur),
      horizontal_taps_(gaussian_taps(blur, blur.gain)),
      vertical_taps_(gaussian_taps(blur, 1)),
      padded_(channels * (width + 2 * blur.radius)),
      recent_(channels * width * std::min<ptrdiff_t>(height, 2 * blur.radius + 1)) {}

void BlurredRows::next(double* planes) {
  const ptrdiff_t y = rows_done_++;
  const int radius = blur_.radius;
  while (rows_read_ < std::min(height, y + radius + 1)) blur_horizontally(rows_read_++);
  const auto row = [&](int d) { return recent(mirrored(y + d, height, blur_)); };
  convolve(vertical_taps_.data(), radius, row, planes, channels * width);
}

void BlurredRows::blur_horizontally(ptrdiff_t y) {
  const int radius = blur_.radius;
  const ptrdiff_t stride = width + 2 * radius;
  std::visit([&](auto image) { split(image, y, &padded_[radius], stride); }, image_);
  for (ptrdiff_t c = 0; c < channels; ++c) {
    double* plane = &padded_[c * stride + radius];
    for (int d = 1; d <= radius; ++d) {
      plane[-d] = plane[mirrored(-d, width, blur_)];
      plane[width - 1 + d] = plane[mirrored(width - 1 + d, width, blur_)];
    }
    const auto shifted = [&](int d) { return plane + d; };
    convolve(horizontal_taps_.data(), radius, shifted, recent(y) + c * width, width);
  }
}

void visit_gradients(BlurredRows rows,
                     const std::function<void(ptrdiff_t, const float*, const float*)>& visit) {
  const ptrdiff_t width = rows.width, size = rows.channels * width;
  std::vector<double> row(size);
  rows.next(row.data());
  std::vector<double> above = row, below = row;
  std::vector<float> dx(size), dy(size);
  for (ptrdiff_t y = 0; y < rows.height; ++y) {
    if (y + 1 < rows.height) {
      rows.next(below.data());
    } else {
      below = row;
    }
    for (ptrdiff_t at = 0; at < size; ++at) dy[at] = below[at] - above[at];
    for (ptrdiff_t at = 1; at + 1 < size; ++at) dx[at] = row[at + 1] - row[at - 1];
    for (ptrdiff_t first = 0, last = width - 1; first < size; first += width, last += width) {
      dx[first] = row[std::min(first + 1, last)] - row[first];
      dx[last] = row[last] - row[std::max(last - 1, first)];
    }
    visit(y, dx.data(), dy.data());
    above.swap(row), row.swap(below);
  }
}

}  // namespace regionkit::proposals
