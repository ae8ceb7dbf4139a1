#pragma once

#include <cstdint>
#include <vector>

#include "regionkit/base/image_view.hpp"
#include "regionkit/foreground/kernels/byte_maps.hpp"

namespace regionkit::foreground {

// A binary map at one bit a pixel. It can be read `margin` rows and one word beyond each edge,
// where it is clear.
class BitMap {
 public:
  static constexpr int margin = 8;

  BitMap(std::ptrdiff_t height, std::ptrdiff_t width)
      : height_(height), width_(width), bits_((height + 2 * margin) * stride()) {}

  // The pixels above a threshold.
  BitMap(ImageView<const std::uint8_t> map, std::uint8_t threshold)
      : BitMap(map.height, map.width) {
    simd::kernels<simd::ByteMapKernels>().pack_above(map.data, height_, width_, threshold, row(0),
                                                     stride());
  }

  std::ptrdiff_t height() const { return height_; }
  std::ptrdiff_t width() const { return width_; }
  std::ptrdiff_t words() const { return (width_ + 63) / 64; }

  std::uint64_t* row(std::ptrdiff_t y) { return &bits_[(y + margin) * stride() + 1]; }
  const std::uint64_t* row(std::ptrdiff_t y) const { return &bits_[(y + margin) * stride() + 1]; }

  // The 64 pixels from (y, x) rightwards, lowest bit first.
  std::uint64_t from(std::ptrdiff_t y, std::ptrdiff_t x) const {
    const std::uint64_t* word = row(y) + (x >> 6);
    return word[0] >> (x & 63) | word[1] << 1 << (63 - (x & 63));
  }

  // Which of the 64 pixels from column x rightwards are in the map.
  std::uint64_t inside(std::ptrdiff_t x) const {
    return width_ - x >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << (width_ - x)) - 1;
  }

 private:
  std::ptrdiff_t stride() const { return words() + 2; }

  std::ptrdiff_t height_, width_;
  std::vector<std::uint64_t> bits_;
};

}  // namespace regionkit::foreground
