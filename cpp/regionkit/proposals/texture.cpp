#include "regionkit/proposals/texture.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numbers>

#include "regionkit/proposals/blur.hpp"

namespace regionkit::proposals {
namespace {

using std::ptrdiff_t;
using std::uint8_t;

constexpr int bin_width = 26;  // 26 * bin falls into that bin, of ten over 0..255

constexpr auto pattern_bytes = [] {
  std::array<uint8_t, 256> bytes{};
  for (int value = 0; value < 256; ++value) {
    const auto pattern = static_cast<uint8_t>(value);
    const bool one_arc = std::popcount<uint8_t>(pattern ^ std::rotl(pattern, 1)) <= 2;
    bytes[value] = bin_width * (one_arc ? std::popcount(pattern) : 9);
  }
  return bytes;
}();

}  // namespace

Picture gaussian_derivatives(PictureView picture) {
  const ptrdiff_t width = picture.width, size = picture.channels * width;
  Picture responses(picture.height, width, 8 * picture.channels);
  const Blur blur{.sigma = 1, .radius = 4, .gain = 1.0 / 8};  // makes a difference of 1 one bin
  visit_slopes(BlurredRows(picture, blur), [&](ptrdiff_t y, const float* dx, const float* dy) {
    uint8_t* out = responses.row(y);
    for (ptrdiff_t x = 0; x < width; ++x) {
      for (ptrdiff_t at = x; at < size; at += width) {
        constexpr float diagonal = std::numbers::sqrt2_v<float> / 2;
        for (const float slope :
             {dx[at], dy[at], (dx[at] + dy[at]) * diagonal, (dx[at] - dy[at]) * diagonal}) {
          const int bin = static_cast<int>(slope);
          *out++ = bin_width * std::clamp(bin, 0, texture_bins - 1);
          *out++ = bin_width * std::clamp(-bin, 0, texture_bins - 1);
        }
      }
    }
  });
  return responses;
}

Picture local_binary_patterns(PictureView picture) {
  const auto [data, height, width, channels] = picture;
  Picture responses(height, width, channels);
  for (ptrdiff_t y = 0; y < height; ++y) {
    const uint8_t* row = picture.row(y);
    const uint8_t *above = picture.row(y - (y > 0)), *below = picture.row(y + (y + 1 < height));
    uint8_t* out = responses.row(y);
    for (ptrdiff_t at = 0; at < width * channels; ++at) {
      const ptrdiff_t left = at < channels ? at : at - channels;
      const ptrdiff_t right = at + channels < width * channels ? at + channels : at;
      int pattern = 0;
      for (const uint8_t neighbour : {above[left], above[at], above[right], row[right],
                                      below[right], below[at], below[left], row[left]}) {
        pattern = 2 * pattern + (neighbour >= row[at]);
      }
      out[at] = pattern_bytes[pattern];
    }
  }
  return responses;
}

}  // namespace regionkit::proposals
