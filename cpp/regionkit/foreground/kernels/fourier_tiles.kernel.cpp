#include "regionkit/foreground/kernels/fourier_tiles.hpp"

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

using Floats = xsimd::batch<float>;
constexpr std::ptrdiff_t lanes = Floats::size;

struct Complex {
  Floats re, im;
};

// Going forward splits by frequency, and going back undoes that, so nothing needs reordering.
template <bool back>
[[gnu::always_inline]] inline void butterfly(Complex& a, Complex& b, Complex turn) {
  if constexpr (back) b = {b.re * turn.re + b.im * turn.im, b.im * turn.re - b.re * turn.im};
  const Complex difference{a.re - b.re, a.im - b.im};
  a = {a.re + b.re, a.im + b.im};
  b = difference;
  if constexpr (!back) b = {b.re * turn.re - b.im * turn.im, b.im * turn.re + b.re * turn.im};
}

// One stage of the transform down a strip, on rows `gap` apart; or with four ways, that stage and
// the one of twice the gap, which halves the loads and stores.
template <bool back, int ways>
void stage(FourierTile tile, std::ptrdiff_t left, std::ptrdiff_t gap) {
  const auto turn = [&](std::ptrdiff_t k) { return Complex{tile.cosines[k], tile.sines[k]}; };
  const std::ptrdiff_t step = tile.side / (2 * gap), apart = gap * tile.stride;
  for (std::ptrdiff_t k = 0; k < gap; ++k) {
    const Complex near = turn(k * step), even = turn(k * step / 2),
                  odd = turn(k * step / 2 + tile.side / 4);
    for (std::ptrdiff_t y = k; y < tile.side; y += ways * gap) {
      for (std::ptrdiff_t x = left; x < left + fourier_strip; x += lanes) {
        float *re = tile.real + y * tile.stride + x, *im = tile.imaginary + y * tile.stride + x;
        Complex v[ways];
        for (int i = 0; i < ways; ++i) {
          v[i] = {Floats::load_unaligned(re + i * apart), Floats::load_unaligned(im + i * apart)};
        }
        if constexpr (ways == 4 && !back) {
          butterfly<back>(v[0], v[2], even), butterfly<back>(v[1], v[3], odd);
        }
        for (int i = 0; i < ways; i += 2) butterfly<back>(v[i], v[i + 1], near);
        if constexpr (ways == 4 && back) {
          butterfly<back>(v[0], v[2], even), butterfly<back>(v[1], v[3], odd);
        }
        for (int i = 0; i < ways; ++i) {
          v[i].re.store_unaligned(re + i * apart), v[i].im.store_unaligned(im + i * apart);
        }
      }
    }
  }
}

void forward(FourierTile tile, std::ptrdiff_t left) {
  std::ptrdiff_t length = tile.side;
  for (; length >= 4; length /= 4) stage<false, 4>(tile, left, length / 4);
  if (length == 2) stage<false, 2>(tile, left, 1);
}

void backward(FourierTile tile, std::ptrdiff_t left) {
  const bool has_odd_stages = tile.side % 3 == 2;
  if (has_odd_stages) stage<true, 2>(tile, left, 1);
  for (auto gap = has_odd_stages ? 2 : 1; gap < tile.side; gap *= 4)
    stage<true, 4>(tile, left, gap);
}

void transpose(float* values, std::ptrdiff_t side, std::ptrdiff_t stride) {
  for (std::ptrdiff_t y = 0; y < side; y += lanes) {
    for (std::ptrdiff_t x = 0; x <= y; x += lanes) {
      float *lower = values + y * stride + x, *upper = values + x * stride + y;
      Floats a[lanes], b[lanes];
      for (int i = 0; i < lanes; ++i) a[i] = Floats::load_unaligned(lower + i * stride);
      for (int i = 0; i < lanes; ++i) b[i] = Floats::load_unaligned(upper + i * stride);
      xsimd::transpose(a, a + lanes);
      for (int i = 0; i < lanes; ++i) a[i].store_unaligned(upper + i * stride);
      xsimd::transpose(b, b + lanes);
      for (int i = 0; i < lanes; ++i) b[i].store_unaligned(lower + i * stride);
    }
  }
}

void transpose(FourierTile tile) {
  transpose(tile.real, tile.side, tile.stride);
  transpose(tile.imaginary, tile.side, tile.stride);
}

void transform(FourierTile tile) {
  for (std::ptrdiff_t x = 0; x < tile.side; x += fourier_strip) forward(tile, x);
  transpose(tile);
  for (std::ptrdiff_t x = 0; x < tile.side; x += fourier_strip) forward(tile, x);
}

void multiply(float* __restrict values, const float* __restrict factors, std::ptrdiff_t count) {
  for (std::ptrdiff_t i = 0; i < count; ++i) values[i] *= factors[i];
}

void filter(FourierTile tile, const float* spectrum) {
  transform(tile);
  multiply(tile.real, spectrum, tile.side * tile.stride);
  multiply(tile.imaginary, spectrum, tile.side * tile.stride);
  for (std::ptrdiff_t x = 0; x < tile.side; x += fourier_strip) backward(tile, x);
  transpose(tile);
  for (std::ptrdiff_t x = 0; x < tile.side; x += fourier_strip) backward(tile, x);
}

void add_products(const float* __restrict weights, const float* __restrict values,
                  std::ptrdiff_t count, double* __restrict sums) {
  for (std::ptrdiff_t x = 0; x < count; ++x) sums[x] += weights[x] * values[x];
}

void add_saturated(const float* __restrict weights, const float* __restrict values,
                   std::ptrdiff_t count, double* __restrict sums) {
  for (std::ptrdiff_t x = 0; x < count; ++x) {
    float series = 0;
    for (int term = 10; term > 0; --term) series = values[x] * (1.0f / term) * (1 - series);
    sums[x] += weights[x] * series;
  }
}

}  // namespace

REGIONKIT_PROVIDE(FourierKernels, {transform, filter, add_products, add_saturated})

}  // namespace regionkit::simd
