#include "regionkit/png/scanlines.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "regionkit/base/heap.hpp"
#include "regionkit/png/kernels/unfilter.hpp"
#include "regionkit/png/kernels/wavefront.hpp"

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
  from_big_endian(row, count, samples);
}

constexpr std::ptrdiff_t block_pixels = 8192, margin = simd::unfilter_margin;

// Takes each band of rows in the way that is quicker for it.
void unfilter(const std::uint8_t* scanlines, std::ptrdiff_t rows, std::ptrdiff_t size,
              int pixel_bytes, std::uint8_t* out) {
  const auto by_rows = simd::kernels<simd::UnfilterKernels>().unfilter;
  const auto by_diagonals = simd::kernels<simd::WavefrontKernels>().unfilter_band;
  constexpr std::ptrdiff_t band = simd::wavefront_rows;
  for (; rows > 0; rows -= band) {
    if (!(rows >= band && pixel_bytes == 1 && by_diagonals(scanlines, size, out)) &&
        !by_rows(scanlines, std::min(rows, band), size, pixel_bytes, out)) {
      throw std::invalid_argument("is damaged: a row has an unknown filter");
    }
    if (rows > band) scanlines += band * (1 + size), out += band * size;
  }
}

}  // namespace

RowReader::RowReader(const std::uint8_t* scanlines, const Layout& layout, std::ptrdiff_t band)
    : layout_(layout),
      scanlines_(scanlines),
      rows_left_(layout.height),
      block_rows_(
          std::min(std::max(block_pixels / layout.width / band * band, band), layout.height)),
      rows_((1 + block_rows_) * layout.filtered_row_bytes() + margin),
      samples_(layout.bits == 8 ? 0 : block_rows_ * layout.sample_row_bytes()) {
  keep_freed_memory();
}

std::span<const std::uint8_t> RowReader::next() {
  const std::ptrdiff_t size = layout_.filtered_row_bytes(),
                       rows = std::min(block_rows_, rows_left_);
  if (rows == 0) return {};
  const std::uint8_t* scanline = std::exchange(scanlines_, scanlines_ + rows * (1 + size));
  if ((rows_left_ -= rows) * (1 + size) < margin) {  // the kernel reads a little past a row
    padded_.assign(scanline, scanlines_);
    padded_.resize(padded_.size() + margin);
    scanline = padded_.data();
  }

  // The last row of the block before goes first, as the row above. At the top it is all zeros.
  std::uint8_t* const first = rows_.data() + size;
  std::memcpy(rows_.data(), rows_.data() + block_rows_ * size, size);
  const int pixel_bytes = std::max(1, layout_.channels * layout_.bits / 8);
  unfilter(scanline, rows, size, pixel_bytes, first);
  if (layout_.bits == 8) return {first, std::size_t(rows * size)};
  const std::ptrdiff_t pitch = layout_.sample_row_bytes();
  for (std::ptrdiff_t y = 0; y < rows; ++y) {
    store_samples(first + y * size, layout_.width * layout_.channels, layout_.bits,
                  &samples_[y * pitch]);
  }
  return {samples_.data(), std::size_t(rows * pitch)};
}

void read_scanlines(const std::uint8_t* scanlines, const Layout& layout, std::uint8_t* samples) {
  RowReader reader(scanlines, layout, layout.channels == 1 ? simd::wavefront_rows : 1);
  for (auto rows = reader.next(); !rows.empty(); rows = reader.next()) {
    samples = std::copy(rows.begin(), rows.end(), samples);
  }
}

}  // namespace regionkit::png
