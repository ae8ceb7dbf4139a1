#include "regionkit/png/scanlines.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "regionkit/base/heap.hpp"
#include "regionkit/png/kernels/unfilter.hpp"

namespace regionkit::png {
namespace {

template <int bits>
void unpack(const std::uint8_t* packed, std::ptrdiff_t count, std::uint8_t* samples) {
  constexpr int per_byte = 8 / bits;
  static constexpr auto table = [] {
    std::array<std::array<std::uint8_t, per_byte>, 256> unpacked{};
    for (int byte = 0; byte < 256; ++byte) {
      for (int i = 0; i < per_byte; ++i) {
        unpacked[byte][i] = (byte >> (8 - bits * (i + 1))) & ((1 << bits) - 1);
      }
    }
    return unpacked;
  }();
  for (; count >= per_byte; count -= per_byte, samples += per_byte) {
    std::memcpy(samples, &table[*packed++], per_byte);
  }
  if (count > 0) std::memcpy(samples, &table[*packed], count);
}

void from_big_endian(const std::uint8_t* pairs, std::ptrdiff_t count, std::uint8_t* samples) {
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    const auto sample = static_cast<std::uint16_t>(pairs[2 * i] << 8 | pairs[2 * i + 1]);
    std::memcpy(samples + 2 * i, &sample, sizeof sample);
  }
}

void store_samples(const std::uint8_t* row, std::ptrdiff_t count, int bits, std::uint8_t* samples) {
  if (bits == 1) return unpack<1>(row, count, samples);
  if (bits == 2) return unpack<2>(row, count, samples);
  if (bits == 4) return unpack<4>(row, count, samples);
  if (bits == 16) return from_big_endian(row, count, samples);
  std::memcpy(samples, row, count);
}

}  // namespace

void read_scanlines(const std::uint8_t* scanlines, const Layout& layout, std::uint8_t* samples) {
  keep_freed_memory();
  const auto unfilter_row = simd::kernels<simd::UnfilterKernels>().unfilter_row;
  const std::ptrdiff_t size = layout.filtered_row_bytes();
  const int pixel_bytes = std::max(1, layout.channels * layout.bits / 8);

  // Three rows that stay in the cache, with the margins that spare the kernel all edge cases.
  constexpr std::ptrdiff_t margin = simd::FilteredRow::margin;
  const std::ptrdiff_t pitch = size + 2 * margin;
  std::vector<std::uint8_t> rows(3 * pitch);
  std::uint8_t* residuals = rows.data() + margin;
  std::uint8_t* above = residuals + pitch;
  std::uint8_t* current = above + pitch;

  for (std::ptrdiff_t y = 0; y < layout.height; ++y, scanlines += 1 + size) {
    const int filter = scanlines[0];
    if (filter > 4) throw std::invalid_argument("is damaged: a row has an unknown filter");
    std::memcpy(residuals, scanlines + 1, size);
    unfilter_row({residuals, above, current, size}, filter, pixel_bytes);
    store_samples(current, layout.width * layout.channels, layout.bits,
                  samples + y * layout.sample_row_bytes());
    std::swap(above, current);
  }
}

}  // namespace regionkit::png
