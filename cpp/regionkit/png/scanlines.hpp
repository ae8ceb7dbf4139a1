// From a PNG's inflated scanlines to samples (PNG specification, sections 7 and 9).
#pragma once

#include <cstddef>
#include <cstdint>

namespace regionkit::png {

// bits is 1, 2 or 4 with one channel, or 8 or 16 with one to four.
struct Layout {
  std::ptrdiff_t height, width;
  int channels, bits;

  std::ptrdiff_t filtered_row_bytes() const { return (width * channels * bits + 7) / 8; }
  std::ptrdiff_t sample_row_bytes() const { return width * channels * (bits == 16 ? 2 : 1); }
};

// Each scanline is a filter byte and filtered_row_bytes(). A sample comes out as one byte, or as
// a native uint16. At 8 and 16 bits, `samples` may be the scanlines' own memory.
void read_scanlines(const std::uint8_t* scanlines, const Layout& layout, std::uint8_t* samples);

}  // namespace regionkit::png
