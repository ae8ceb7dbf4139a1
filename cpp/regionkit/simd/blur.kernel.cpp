#include "regionkit/simd/blur.hpp"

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

[[gnu::always_inline]] inline void distances_over(const double* a, const double* b,
                                                  ptrdiff_t channels, ptrdiff_t stride, float* out,
                                                  ptrdiff_t size) {
  for (ptrdiff_t x = 0; x < size; ++x) {
    double sum = 0;
    for (ptrdiff_t c = 0; c < channels; ++c) {
      const double difference = a[c * stride + x] - b[c * stride + x];
      sum += difference * difference;
    }
    out[x] = __builtin_sqrtf(static_cast<float>(sum));
  }
}

// The loop is vectorised where the number of channels is a constant.
void distances(const double* a, const double* b, ptrdiff_t channels, ptrdiff_t stride, float* out,
               ptrdiff_t size) {
  if (channels == 1) return distances_over(a, b, 1, stride, out, size);
  if (channels == 3) return distances_over(a, b, 3, stride, out, size);
  if (channels == 4) return distances_over(a, b, 4, stride, out, size);
  distances_over(a, b, channels, stride, out, size);
}

}  // namespace

REGIONKIT_PROVIDE(BlurKernels, {split_rgb, convolve, distances})

}  // namespace regionkit::simd
