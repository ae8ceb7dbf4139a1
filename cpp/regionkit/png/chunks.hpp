// A PNG file's header and chunks (PNG specification, sections 5 and 11).
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "regionkit/png/scanlines.hpp"

namespace regionkit::png {

struct Chunks {
  Layout layout;
  bool has_palette, is_interlaced, is_animation;
  std::string stream, palette, transparency, exif;  // each the chunks of one kind, joined
};

// Returns a file's bytes, or none if it cannot be read or does not start as a PNG does.
std::string read_file(const std::filesystem::path& path);

using Crc32 = std::function<std::uint32_t(std::string_view)>;

// Checks every chunk up to the last. Damage is an std::invalid_argument.
Chunks split_chunks(std::string_view file, const Crc32& crc32);

}  // namespace regionkit::png
