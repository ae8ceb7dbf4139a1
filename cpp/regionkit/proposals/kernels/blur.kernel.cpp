#include "regionkit/proposals/kernels/blur.hpp"

#include <cmath>
#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

using std::ptrdiff_t;

void split_rgb(const std::uint8_t* __restrict pixels, ptrdiff_t width, double* __restrict planes,
               ptrdiff_t stride) {
  for (ptrdiff_t x = 0; x < width; ++x) {
    planes[x] = pixels[3 * x];
    planes[stride + x] = pixels[3 * x + 1];
    planes[2 * stride + x] = pixels[3 * x + 2];
  }
}

// With the radius known, the sum stays in a register.
template <int radius>
void convolve_within(const double* const* rows, const double* taps, double* __restrict out,
                     ptrdiff_t size) {
  for (ptrdiff_t x = 0; x < size; ++x) {
    double sum = taps[0] * rows[0][x];
    for (int d = 1; d <= radius; ++d) sum += taps[d] * (rows[-d][x] + rows[d][x]);
    out[x] = sum;
  }
}

void convolve(const double* const* rows, const double* taps, int radius, double* __restrict out,
              ptrdiff_t size) {
  constexpr decltype(&convolve_within<0>) by_radius[] = {convolve_within<0>, convolve_within<1>,
                                                         convolve_within<2>, convolve_within<3>,
                                                         convolve_within<4>};
  const int unrolled = radius < 4 ? radius : 4;
  by_radius[unrolled](rows, taps, out, size);
  for (int d = unrolled + 1; d <= radius; ++d) {
    for (ptrdiff_t x = 0; x < size; ++x) out[x] += taps[d] * (rows[-d][x] + rows[d][x]);
  }
}

// With the number of channels known, the sum stays in a register.
template <int channels>
void distances_over(const double* a, const double* b, ptrdiff_t stride, float* out,
                    ptrdiff_t size) {
  for (ptrdiff_t x = 0; x < size; ++x) {
    double sum = 0;
    for (ptrdiff_t c = 0; c < channels; ++c) {
      const double difference = a[c * stride + x] - b[c * stride + x];
      sum += difference * difference;
    }
    out[x] = std::sqrt(static_cast<float>(sum));
  }
}

void distances(const double* a, const double* b, ptrdiff_t channels, ptrdiff_t stride, float* out,
               ptrdiff_t size) {
  if (channels == 1) return distances_over<1>(a, b, stride, out, size);
  if (channels == 3) return distances_over<3>(a, b, stride, out, size);
  constexpr ptrdiff_t block = 64;
  for (ptrdiff_t start = 0; start < size; start += block) {
    const ptrdiff_t count = size - start < block ? size - start : block;
    double sums[block] = {};
    for (ptrdiff_t c = 0, at = start; c < channels; ++c, at += stride) {
      for (ptrdiff_t x = 0; x < count; ++x) {
        const double difference = a[at + x] - b[at + x];
        sums[x] += difference * difference;
      }
    }
    for (ptrdiff_t x = 0; x < count; ++x) {
      out[start + x] = std::sqrt(static_cast<float>(sums[x]));
    }
  }
}

}  // namespace

REGIONKIT_PROVIDE(BlurKernels, {split_rgb, convolve, distances})

}  // namespace regionkit::simd
