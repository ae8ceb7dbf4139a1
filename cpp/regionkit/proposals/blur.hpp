// A separable Gaussian blur that yields one row at a time, so a large image stays in the cache.
#pragma once

#include <cstdint>
#include <functional>
#include <variant>
#include <vector>

#include "regionkit/base/image_view.hpp"

namespace regionkit::proposals {

using AnyImage = std::variant<ImageView<const std::uint8_t>, ImageView<const std::uint16_t>,
                              ImageView<const float>, ImageView<const double>>;

struct Blur {
  double sigma;
  int radius;
  bool repeats_edge = true;  // beyond the image: b a | a b c if true, c b | a b c if false
  double gain = 1;           // multiplies every value
};

class BlurredRows {
 public:
  // The image is not empty, and sigma is positive unless the radius is 0.
  BlurredRows(const AnyImage& image, const Blur& blur);

  // Blurs the next row, from the top, into `channels` planes of `width` values each.
  void next(double* planes);

  const std::ptrdiff_t height, width, channels;

 private:
  std::ptrdiff_t mirrored(std::ptrdiff_t index, std::ptrdiff_t size) const;
  double* recent(std::ptrdiff_t y);
  void blur_across(std::ptrdiff_t y);

  AnyImage image_;
  Blur blur_;
  std::vector<double> taps_across_, taps_down_;
  std::vector<double> padded_;  // the planes of one row, each with `radius` values on either side
  std::vector<double> recent_;  // a ring of the rows that are blurred across but not yet down
  std::vector<const double*> window_;
  std::ptrdiff_t rows_read_ = 0, rows_done_ = 0;
};

// Calls visit(y, dx, dy) for each row, with planes of the differences between the blurred pixels
// on either side. Beyond the image, its edge pixels repeat.
void visit_slopes(BlurredRows rows,
                  const std::function<void(std::ptrdiff_t, const float*, const float*)>& visit);

}  // namespace regionkit::proposals
