#include "regionkit/proposals/contours.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "regionkit/proposals/blur.hpp"

namespace regionkit::proposals {
namespace {

using std::ptrdiff_t;
using std::uint8_t;

// For each pixel, sqrt(combine(dx^2, dy^2)), where dx and dy are its colour differences in the two
// directions. In these, a and b count three times as much as L.
Buffer<float> gradient_magnitudes(ByteView lab, auto combine) {
  Buffer<float> result(lab.pixels());
  visit_gradients(BlurredRows(lab, {.sigma = 1.1, .radius = 3}),
                  [&](ptrdiff_t y, const float* dx, const float* dy) {
                    const ptrdiff_t width = lab.width;
                    const auto squared = [width](const float* d) {
                      return d[0] * d[0] + 9 * (d[width] * d[width] + d[2 * width] * d[2 * width]);
                    };
                    float* out = &result[y * width];
                    for (ptrdiff_t x = 0; x < width; ++x) {
                      out[x] = std::sqrt(combine(squared(dx + x), squared(dy + x)));
                    }
                  });
  return result;
}

// Calls visit(pixel, its gradient's length, the mean length nearby).
void visit_magnitudes(ByteView lab, auto visit) {
  const Buffer<float> lengths = gradient_magnitudes(lab, std::plus());
  BlurredRows rows(ImageView<const float>{lengths.begin(), lab.height, lab.width},
                   {.sigma = 4, .radius = 10});
  const Buffer<double> nearby(lab.width);
  for (ptrdiff_t start = 0; start < lab.pixels(); start += lab.width) {
    rows.next(nearby.begin());
    for (ptrdiff_t x = 0; x < lab.width; ++x) {
      visit(start + x, lengths[start + x], static_cast<float>(nearby[x]));
    }
  }
}

uint8_t contour_strength(float length, float nearby) {
  const float half_strength = 0.7f * nearby + 6;
  return static_cast<int>(255 * length * length /
                          (length * length + half_strength * half_strength));
}

}  // namespace

ByteImage contours(ByteView lab) {
  ByteImage strengths(lab.height, lab.width, 1);
  visit_magnitudes(lab, [out = strengths.row(0)](ptrdiff_t pixel, float length, float nearby) {
    out[pixel] = contour_strength(length, nearby);
  });
  return strengths;
}

ByteImage cues(ByteView lab) {
  const Buffer<float> weaker =
      gradient_magnitudes(lab, [](float across, float down) { return std::min(across, down); });
  ByteImage result(lab.height, lab.width, cue_channels);
  visit_magnitudes(lab, [&](ptrdiff_t pixel, float length, float nearby) {
    uint8_t* out = &result.bytes[pixel * cue_channels];
    std::fill_n(out, cue_channels, 0);
    std::copy_n(lab.data + 3 * pixel, 3, out);
    out[darkness] = 255 * (out[lightness] < 50);
    out[contour] = contour_strength(length, nearby);
    out[slant] = static_cast<int>(255 * weaker[pixel] / (length + nearby + 6));
    out[detail] = std::min(static_cast<int>(16 * std::sqrt(length)), 255);
  });
  return result;
}

}  // namespace regionkit::proposals
