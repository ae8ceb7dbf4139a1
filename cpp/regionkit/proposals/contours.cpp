#include "regionkit/proposals/contours.hpp"

#include <algorithm>
#include <cmath>

#include "regionkit/proposals/blur.hpp"

namespace regionkit::proposals {
namespace {

using std::ptrdiff_t;
using std::uint8_t;

// Each pixel's squared colour differences across and down. In these, a and b count three times as
// much as L.
struct Gradients {
  explicit Gradients(ByteView lab) : across(lab.pixels()), down(lab.pixels()) {
    const auto square = [width = lab.width](const float* d, float* out) {
      for (ptrdiff_t x = 0; x < width; ++x, ++d) {
        out[x] = d[0] * d[0] + 9 * (d[width] * d[width] + d[2 * width] * d[2 * width]);
      }
    };
    visit_gradients(BlurredRows(lab, {.sigma = 1.1, .radius = 3}),
                    [&](ptrdiff_t y, const float* dx, const float* dy) {
                      square(dx, &across[y * lab.width]);
                      square(dy, &down[y * lab.width]);
                    });
  }

  Buffer<float> across, down;
};

// Calls visit(pixel, its gradient's length, the mean length nearby).
void visit_magnitudes(ByteView lab, const Gradients& gradients, auto visit) {
  const Buffer<float> lengths(lab.pixels());
  std::transform(gradients.across.begin(), gradients.across.end(), gradients.down.begin(),
                 lengths.begin(),
                 [](float across, float down) { return std::sqrt(across + down); });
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
  visit_magnitudes(lab, Gradients(lab),
                   [out = strengths.row(0)](ptrdiff_t pixel, float length, float nearby) {
                     out[pixel] = contour_strength(length, nearby);
                   });
  return strengths;
}

ByteImage cues(ByteView lab) {
  const Gradients gradients(lab);
  ByteImage result(lab.height, lab.width, cue_channels);
  visit_magnitudes(lab, gradients, [&](ptrdiff_t pixel, float length, float nearby) {
    uint8_t* out = &result.bytes[pixel * cue_channels];
    const float across = std::sqrt(gradients.across[pixel]),
                down = std::sqrt(gradients.down[pixel]);
    const float scale = 255 / (length + nearby + 6);
    std::copy_n(lab.data + 3 * pixel, 3, out);
    out[darkness] = 255 * (out[lightness] < 50);
    out[contour] = contour_strength(length, nearby);
    out[slant] = static_cast<int>(scale * std::min(across, down));
    out[upright] = static_cast<int>(128 + scale * (across - down) / 2);
    out[detail] = std::min(static_cast<int>(16 * std::sqrt(length)), 255);
  });
  return result;
}

}  // namespace regionkit::proposals
