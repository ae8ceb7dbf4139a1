#include "regionkit/proposals/contours.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "regionkit/proposals/blur.hpp"

namespace regionkit::proposals {
namespace {

using std::ptrdiff_t;
using std::uint8_t;

// Of a Lab picture, in which a and b count three times as much as L.
struct Gradients {
  explicit Gradients(PictureView lab)
      : length(lab.pixels()), weaker(lab.pixels()), nearby(lab.pixels()) {
    const ptrdiff_t width = lab.width;
    visit_slopes(BlurredRows(lab, {.sigma = 1.1, .radius = 3}), [&](ptrdiff_t y, const float* dx,
                                                                    const float* dy) {
      const auto squared = [width](const float* d) {
        return d[0] * d[0] + 9 * (d[width] * d[width] + d[2 * width] * d[2 * width]);
      };
      float* __restrict lengths = &length[y * width], * __restrict weakers = &weaker[y * width];
      for (ptrdiff_t x = 0; x < width; ++x) {
        const float across = squared(dx + x), down = squared(dy + x);
        lengths[x] = std::sqrt(across + down);
        weakers[x] = std::sqrt(std::min(across, down));
      }
    });
    BlurredRows rows(ImageView<const float>{length.begin(), lab.height, width},
                     {.sigma = 4, .radius = 10});
    std::vector<double> row(width);
    for (ptrdiff_t y = 0; y < lab.height; ++y) {
      rows.next(row.data());
      std::copy(row.begin(), row.end(), &nearby[y * width]);
    }
  }

  Buffer<float> length;
  Buffer<float> weaker;  // of its parts across and down
  Buffer<float> nearby;  // the length, blurred
};

uint8_t contour_strength(float length, float nearby) {
  const float usual = 0.7f * nearby + 6;
  return static_cast<int>(255 * length * length / (length * length + usual * usual));
}

}  // namespace

Picture contours(PictureView lab) {
  const Gradients gradients(lab);
  Picture strengths(lab.height, lab.width, 1);
  std::transform(gradients.length.begin(), gradients.length.end(), gradients.nearby.begin(),
                 strengths.row(0), contour_strength);
  return strengths;
}

Picture cues(PictureView lab) {
  const Gradients gradients(lab);
  Picture result(lab.height, lab.width, cue_channels);
  for (ptrdiff_t i = 0; i < lab.pixels(); ++i) {
    const float length = gradients.length[i], nearby = gradients.nearby[i];
    uint8_t* out = &result.bytes[i * cue_channels];
    std::fill_n(out, cue_channels, 0);
    std::copy_n(lab.data + 3 * i, 3, out);
    out[darkness] = 255 * (out[lightness] < 50);
    out[contour] = contour_strength(length, nearby);
    out[slant] = static_cast<int>(255 * gradients.weaker[i] / (length + nearby + 6));
    out[detail] = std::min(static_cast<int>(16 * std::sqrt(length)), 255);
  }
  return result;
}

}  // namespace regionkit::proposals
