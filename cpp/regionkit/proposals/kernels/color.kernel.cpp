#include "regionkit/proposals/kernels/color.hpp"

#include <cstring>

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

using std::ptrdiff_t;
using std::uint8_t;

struct Color {
  int channel[3];
};

int larger(int a, int b) { return a > b ? a : b; }
int smaller(int a, int b) { return a < b ? a : b; }

// Rounded to the nearest; 0 / 0 is 0. Floats divide these small whole numbers exactly enough.
int ratio(int numerator, int denominator) {
  return static_cast<int>(static_cast<float>(2 * numerator + denominator) /
                          static_cast<float>(larger(2 * denominator, 1)));
}

int luma(int r, int g, int b) { return ratio(299 * r + 587 * g + 114 * b, 1000); }

Color intensity(int r, int g, int b) { return {luma(r, g, b)}; }

Color rgi(int r, int g, int b) {
  return {ratio(255 * r, r + g + b), ratio(255 * g, r + g + b), luma(r, g, b)};
}

Color opponent(int r, int g, int b) {
  return {(r + g + b + 1) / 3, (r - g + 256) / 2, (r + g - 2 * b + 512) / 4};
}

Color hsv(int r, int g, int b) {
  const int value = larger(r, larger(g, b)), chroma = value - smaller(r, smaller(g, b));
  const int near_red = g - b + (g < b ? 6 * chroma : 0);
  const int sixths = value == r ? near_red : value == g ? b - r + 2 * chroma : r - g + 4 * chroma;
  return {ratio(255 * sixths, 6 * chroma), ratio(255 * chroma, value), value};
}

// x^(1/n) for x in (0, 1], by Newton's method, so that the tables below are compile-time constants.
constexpr double root(double x, int n) {
  for (double guess = 1;;) {
    double power = 1;
    for (int i = 1; i < n; ++i) power *= guess;
    const double better = ((n - 1) * guess + x / power) / n;
    if (better >= guess) return guess;
    guess = better;
  }
}

constexpr int white = 4095;  // of linear light

struct LabTables {
  int linear[256];       // sRGB's gamma undone
  int curve[white + 1];  // CIE's f(t), times 65536

  constexpr LabTables() : linear(), curve() {
    for (int byte = 0; byte < 256; ++byte) {
      const double v = byte / 255.0, u = (v + 0.055) / 1.055;
      const double light = v <= 0.04045 ? v / 12.92 : u * u * root(u * u, 5);
      linear[byte] = static_cast<int>(white * light + 0.5);
    }
    for (int light = 0; light <= white; ++light) {
      const double t = static_cast<double>(light) / white;
      const double f = t > 216.0 / 24389 ? root(t, 3) : t * 841 / 108 + 4.0 / 29;
      curve[light] = static_cast<int>(65536 * f + 0.5);
    }
  }
};
constexpr LabTables tables;

// L is scaled to 255, and a and b are offset by 128. Each row of the D65 matrix sums to 4096.
Color lab(int r, int g, int b) {
  r = tables.linear[r], g = tables.linear[g], b = tables.linear[b];
  const int x = tables.curve[(1777 * r + 1541 * g + 778 * b + 2048) >> 12];
  const int y = tables.curve[(871 * r + 2929 * g + 296 * b + 2048) >> 12];
  const int z = tables.curve[(73 * r + 448 * g + 3575 * b + 2048) >> 12];
  constexpr int offset = 128 * 65536 + 32768;
  return {((116 * y - 16 * 65536) / 20 * 51 + 32768) >> 16, (500 * (x - y) + offset) >> 16,
          (200 * (y - z) + offset) >> 16};
}

template <Color (*of)(int, int, int), int channels>
[[gnu::flatten]] void map(const uint8_t* __restrict rgb, ptrdiff_t pixels,
                          uint8_t* __restrict out) {
  for (ptrdiff_t i = 0; i < pixels; ++i) {
    const Color color = of(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]);
    for (int c = 0; c < channels; ++c) out[channels * i + c] = color.channel[c];
  }
}

void convert(const uint8_t* rgb, ptrdiff_t pixels, ColorSpace space, uint8_t* out) {
  switch (space) {
    case ColorSpace::rgb:
      std::memcpy(out, rgb, 3 * pixels);
      return;
    case ColorSpace::hsv:
      return map<hsv, 3>(rgb, pixels, out);
    case ColorSpace::lab:
      return map<lab, 3>(rgb, pixels, out);
    case ColorSpace::rgi:
      return map<rgi, 3>(rgb, pixels, out);
    case ColorSpace::opponent:
      return map<opponent, 3>(rgb, pixels, out);
    case ColorSpace::hue:
      return map<hsv, 1>(rgb, pixels, out);
    case ColorSpace::intensity:
      return map<intensity, 1>(rgb, pixels, out);
  }
}

}  // namespace

REGIONKIT_PROVIDE(ColorKernels, {convert})

}  // namespace regionkit::simd
