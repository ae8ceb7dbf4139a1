// Several people's masks of one image, as the cores read them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace regionkit::masks {

constexpr int byte_values = 256;
constexpr std::size_t block = 64;   // pixels that share one word of bits
constexpr std::size_t tile = 4096;  // pixels of each person that are read before the next person's

struct Stack {
  const std::uint8_t* const* masks;
  std::size_t people;
  std::size_t pixels;
  std::uint8_t ceiling;  // higher bytes count as this: 1 for bools, whose true byte may be any
};

}  // namespace regionkit::masks
