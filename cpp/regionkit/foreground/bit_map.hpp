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

  bool at(std::ptrdiff_t y, std::ptrdiff_t x) const { return row(y)[x >> 6] >> (x & 63) & 1; }
  void clear(std::ptrdiff_t y, std::ptrdiff_t x) {
    row(y)[x >> 6] &= ~(std::uint64_t{1} << (x & 63));
  }

  // Whether any of the columns [begin, end) of a row is set. There must be at least one.
  bool any(std::ptrdiff_t y, std::ptrdiff_t begin, std::ptrdiff_t end) const {
    for (; end - begin > 64; begin += 64) {
      if (from(y, begin)) return true;
    }
    return from(y, begin) << (64 - (end - begin));
  }

  // Sets the columns [begin, end) of a row. There must be at least one.
  void fill(std::ptrdiff_t y, std::ptrdiff_t begin, std::ptrdiff_t end) {
    std::uint64_t bits = ~std::uint64_t{0} << (begin & 63), *word = row(y) + (begin >> 6);
    for (; word < row(y) + ((end - 1) >> 6); bits = ~std::uint64_t{0}) *word++ |= bits;
    *word |= bits & ~std::uint64_t{0} >> (-end & 63);
  }

 private:
  std::ptrdiff_t stride() const { return words() + 2; }

  std::ptrdiff_t height_, width_;
  std::vector<std::uint64_t> bits_;
};

// The pixels to the west and to the east of those in a word of a BitMap.
inline std::uint64_t west_of(const std::uint64_t* word) { return word[0] << 1 | word[-1] >> 63; }
inline std::uint64_t east_of(const std::uint64_t* word) { return word[0] >> 1 | word[1] << 63; }

// A map whose word i of row y is word(y, i).
template <class Word>
BitMap map_of(std::ptrdiff_t height, std::ptrdiff_t width, Word word) {
  BitMap map(height, width);
  const std::ptrdiff_t words = map.words();
  for (std::ptrdiff_t y = 0; y < height; ++y) {
    std::uint64_t* __restrict row = map.row(y);
    for (std::ptrdiff_t i = 0; i < words; ++i) row[i] = word(y, i);
    row[words - 1] &= map.inside(64 * (words - 1));
  }
  return map;
}

template <class Word>
BitMap shaped_like(const BitMap& shape, Word word) {
  return map_of(shape.height(), shape.width(), word);
}

inline BitMap operator~(const BitMap& a) {
  return shaped_like(a, [&](auto y, auto i) { return ~a.row(y)[i]; });
}
inline BitMap operator&(const BitMap& a, const BitMap& b) {
  return shaped_like(a, [&](auto y, auto i) { return a.row(y)[i] & b.row(y)[i]; });
}
inline BitMap operator|(const BitMap& a, const BitMap& b) {
  return shaped_like(a, [&](auto y, auto i) { return a.row(y)[i] | b.row(y)[i]; });
}

// The number of pixels that are set in both of two maps of one shape.
inline std::int64_t count_shared(const BitMap& a, const BitMap& b) {
  return simd::kernels<simd::ByteMapKernels>().count_shared(a.row(0), b.row(0),
                                                            a.row(a.height()) - a.row(0));
}
inline std::int64_t count(const BitMap& map) { return count_shared(map, map); }

}  // namespace regionkit::foreground
