// From a PNG's inflated scanlines to samples (PNG specification, sections 7 and 9).
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace regionkit::png {

// bits is 1, 2 or 4 with one channel, or 8 or 16 with one to four.
struct Layout {
  std::ptrdiff_t height, width;
  int channels, bits;

  std::ptrdiff_t filtered_row_bytes() const { return (width * channels * bits + 7) / 8; }
  std::ptrdiff_t sample_row_bytes() const { return width * channels * (bits == 16 ? 2 : 1); }
};

// Decodes a few rows at a time, which stay in the cache for whoever reads them next. Each scanline
// is a filter byte and filtered_row_bytes(). A sample comes out as a byte, or as a native uint16.
class RowReader {
 public:
  // Each time but the last, it gives a multiple of `band` rows.
  RowReader(const std::uint8_t* scanlines, const Layout& layout, std::ptrdiff_t band = 1);

  // The samples of the next rows, until the next call; none after the last. Two images of one
  // height and width give the same rows each time.
  std::span<const std::uint8_t> next();

 private:
  Layout layout_;
  const std::uint8_t* scanlines_;
  std::ptrdiff_t rows_left_, block_rows_;
  std::vector<std::uint8_t> padded_, rows_, samples_;
};

// Decodes a whole image. At 8 and 16 bits, `samples` may be the scanlines' own memory.
void read_scanlines(const std::uint8_t* scanlines, const Layout& layout, std::uint8_t* samples);

}  // namespace regionkit::png
