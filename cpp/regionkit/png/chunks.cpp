#include "regionkit/png/chunks.hpp"

#include <bit>
#include <fstream>
#include <stdexcept>

namespace regionkit::png {
namespace {

constexpr std::string_view signature = "\x89PNG\r\n\x1a\n";

void check(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

// The big-endian number in the first `bytes` of `text`.
std::uint32_t number(std::string_view text, std::size_t bytes = 4) {
  std::uint32_t value = 0;
  for (const unsigned char byte : text.substr(0, bytes)) value = value << 8 | byte;
  return value;
}

void read_header(std::string_view header, Chunks& chunks) {
  constexpr const char* damaged = "is damaged: it has no valid header";
  check(header.size() == 13, damaged);
  const auto field = [&](std::size_t at, std::size_t bytes) {
    return number(header.substr(at), bytes);
  };
  const std::uint32_t width = field(0, 4), height = field(4, 4), bits = field(8, 1);
  const std::uint32_t type = field(9, 1), methods = field(10, 2), interlace = field(12, 1);

  // For each colour type: its channels, and the sum of the bit depths that it allows.
  constexpr int channels[] = {1, 0, 3, 1, 2, 0, 4}, depths[] = {31, 0, 24, 15, 24, 0, 24};
  check(type <= 6 && std::has_single_bit(bits) && (depths[type] & bits), damaged);
  check(width && height && !methods && interlace <= 1, damaged);
  chunks.layout = {height, width, channels[type], int(bits)};
  chunks.has_palette = type == 3;
  chunks.is_interlaced = interlace;
}

}  // namespace

std::string read_file(const std::filesystem::path& path) {
  std::ifstream file;
  file.rdbuf()->pubsetbuf(nullptr, 0);
  file.open(path, std::ios::binary);
  std::string bytes;
  for (std::size_t size = 0; file; size = bytes.size()) {
    bytes.resize(2 * size + 16384);
    file.read(&bytes[size], bytes.size() - size);
    bytes.resize(size + file.gcount());
    if (!bytes.starts_with(signature)) return {};
  }
  return bytes;
}

Chunks split_chunks(std::string_view file, const Crc32& crc32) {
  check(file.starts_with(signature), "is not a PNG file");
  file.remove_prefix(signature.size());
  Chunks chunks{};
  std::string header;
  for (std::string_view kind; kind != "IEND";) {
    const std::size_t size = number(file);
    check(file.size() >= 12 && file.size() - 12 >= size, "is cut short");
    check(crc32(file.substr(4, 4 + size)) == number(file.substr(8 + size)),
          "is damaged: a checksum is wrong");
    kind = file.substr(4, 4);
    const std::string_view content = file.substr(8, size);
    if (kind == "IHDR") header += content;
    if (kind == "IDAT") chunks.stream += content;
    if (kind == "PLTE") chunks.palette += content;
    if (kind == "tRNS") chunks.transparency += content;
    if (kind == "eXIf") chunks.exif += content;
    if (kind == "acTL") chunks.is_animation |= number(content) > 1;
    file.remove_prefix(12 + size);
  }
  read_header(header, chunks);
  return chunks;
}

}  // namespace regionkit::png
