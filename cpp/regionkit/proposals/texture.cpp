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

ByteImage gaussian_derivatives(ByteView image) {
  const ptrdiff_t width = image.width, channels = image.channels;
  ByteImage responses(image.height, width, 8 * channels);
  const Blur blur{.sigma = 1, .radius = 4, .gain = 1.0 / 8};  // makes a difference of 1 one bin
  const Buffer<std::array<uint8_t, 8>> planes(channels * width);
  visit_gradients(BlurredRows(image, blur), [&](ptrdiff_t y, const float* dx, const float* dy) {
    std::transform(dx, dx + planes.size(), dy, planes.begin(), [](float across, float down) {
      constexpr float diagonal = std::numbers::sqrt2_v<float> / 2;
      const float derivatives[] = {across, down, (across + down) * diagonal,
                                   (across - down) * diagonal};
      std::array<uint8_t, 8> bytes;
      for (int i = 0; i < 4; ++i) {
        const auto bin = static_cast<std::int16_t>(derivatives[i]);
        bytes[2 * i] = bin_width * std::clamp<std::int16_t>(bin, 0, texture_bins - 1);
        bytes[2 * i + 1] = bin_width * std::clamp<std::int16_t>(-bin, 0, texture_bins - 1);
      }
      return bytes;
    });
    uint8_t* out = responses.row(y);
    for (ptrdiff_t x = 0; x < width; ++x) {
      for (ptrdiff_t c = 0; c < channels; ++c)
        out = std::ranges::copy(planes[c * width + x], out).out;
    }
  });
  return responses;
}

ByteImage local_binary_patterns(ByteView image) {
  const auto [data, height, width, channels] = image;
  ByteImage responses(height, width, channels);
  for (ptrdiff_t y = 0; y < height; ++y) {
    const uint8_t* row = image.row(y);
    const uint8_t *above = image.row(y - (y > 0)), *below = image.row(y + (y + 1 < height));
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
