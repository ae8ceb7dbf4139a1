// A separable Gaussian blur that yields one row at a time, so a large image stays in the cache.
#pragma once

#include <cstdint>
#include <functional>
#include <variant>
#include <vector>

#include "regionkit/base/buffer.hpp"
#include "regionkit/base/image_view.hpp"

namespace regionkit::proposals {

using AnyImage = std::variant<ImageView<const std::uint8_t>, ImageView<const std::uint16_t>,
                              ImageView<const float>, ImageView<const double>>;

inline ImageView<const void> shape_of(const AnyImage& image) {
  return std::visit(
      [](auto view) {
        return ImageView<const void>{view.data, view.height, view.width, view.channels};
      },
      image);
}

constexpr int max_radius = 400;

// Sigma is positive unless the radius is 0.
struct Blur {
  double sigma;
  int radius;
  bool repeats_edge = true;  // beyond the image: b a | a b c if true, c b | a b c if false
  double gain = 1;           // multiplies every value
};

class BlurredRows {
 public:
  // The image is not empty.
  BlurredRows(const AnyImage& image, const Blur& blur);

  // Blurs the next row, from the top, into `channels` planes of `width` values each.
  void next(double* planes);

  const std::ptrdiff_t height, width, channels;

 private:
  double* recent(std::ptrdiff_t y) {
    return &recent_[y % (2 * blur_.radius + 1) * channels * width];
  }
  void blur_horizontally(std::ptrdiff_t y);

  AnyImage image_;
  Blur blur_;
  std::vector<double> horizontal_taps_, vertical_taps_;
  Buffer<double> padded_;  // the planes of one row, each with `radius` values on either side
  Buffer<double> recent_;  // a ring of the rows that are blurred only horizontally so far
  std::ptrdiff_t rows_read_ = 0, rows_done_ = 0;
};

// Calls visit(y, dx, dy) for each row, with planes of the differences between the blurred pixels
// on either side. Beyond the image, its edge pixels repeat.
void visit_gradients(BlurredRows rows,
                     const std::function<void(std::ptrdiff_t, const float*, const float*)>& visit);

}  // namespace regionkit::proposals
