#include "regionkit/surfaces/kernels/rows.hpp"

#include <bit>
#include <cstring>

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

template <class T>
std::uint64_t equal_bits(const T* word, T value) {
  using Items = xsimd::batch<T>;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < 64; i += Items::size) {
    bits |= (Items::load_unaligned(word + i) == Items(value)).mask() << i;
  }
  return bits;
}

template <class T>
std::size_t split(const LabelRow& row, LabelBits* out) {
  const T* items = static_cast<const T*>(row.items);
  const std::size_t width = row.width;
  const std::uint64_t kept_zeros = row.skips_zero ? 0 : ~std::uint64_t{0};
  std::size_t count = 0;
  const auto add = [&](const T* word, std::size_t x, std::uint64_t left) {
    for (std::size_t i = 0; i < 64; i += 64 / sizeof(T)) fetch_ahead(word + i);
    left &= ~equal_bits(word, T{0}) | kept_zeros;
    while (left) {
      const T value = word[std::countr_zero(left)];
      const std::uint64_t bits = equal_bits(word, value) & left;
      out[count++] = {value, bits, x / 64};
      left &= ~bits & (left - 1);  // ends even if another thread changes the labels
    }
  };
  std::size_t x = 0;
  for (; x + 64 <= width; x += 64) add(items + x, x, ~std::uint64_t{0});
  if (x == width) return count;

  const std::uint64_t in_row = (std::uint64_t{1} << (width - x)) - 1;
  if (x + 64 <= row.readable) {
    add(items + x, x, in_row);
  } else {
    T last[64] = {};
    std::memcpy(last, items + x, (width - x) * sizeof(T));
    add(last, x, in_row);
  }
  return count;
}

}  // namespace

REGIONKIT_PROVIDE(RowKernels, {{split<std::uint8_t>, split<std::uint16_t>, split<std::uint32_t>,
                                split<std::uint64_t>}})

}  // namespace regionkit::simd
