#include "regionkit/tiff/lzw.hpp"

#include <cstdint>

namespace regionkit::tiff {

bool lzw_refers_to_empty_table(std::string_view strip) {
  constexpr std::uint32_t clear = 256, end = 257;
  // Writers before 1992 put the low bit first, and widened their codes one code later.
  const bool is_old = strip.size() > 1 && strip[0] == 0 && strip[1] & 1;
  std::uint32_t buffer = 0, buffered = 0, width = 9, last_entry = end;
  for (const std::uint8_t byte : strip) {
    buffer = is_old ? buffer | byte << buffered : buffer << 8 | byte;
    if ((buffered += 8) < width) continue;
    buffered -= width;
    const std::uint32_t code = (is_old ? buffer : buffer >> buffered) & ((1u << width) - 1);
    if (is_old) buffer >>= width;
    if (code == end) break;
    if (code > end && last_entry == end) return true;
    last_entry = code == clear ? end : last_entry + 1;
    width = code == clear ? 9 : width + (width < 12 && last_entry + !is_old == 1u << width);
  }
  return false;
}

}  // namespace regionkit::tiff
