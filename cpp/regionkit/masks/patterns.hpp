// A pattern is the labels that all the people gave one pixel. Pixels with one pattern get one
// answer, and an image has few patterns, so STAPLE works on those.
#pragma once

#include <algorithm>
#include <vector>

#include "regionkit/base/pacer.hpp"
#include "regionkit/masks/stack.hpp"

namespace regionkit::masks {

struct Run {
  std::int64_t pattern;
  std::int64_t pixels;
};

struct Patterns {
  std::size_t people;
  std::size_t stride;               // the people, rounded up to whole words
  std::vector<std::uint8_t> votes;  // (patterns, stride)
  std::vector<double> pixels;       // of each pattern
  std::vector<Run> runs;            // the image, from its first pixel to its last

  std::size_t size() const { return pixels.size(); }
  const std::uint8_t* operator[](std::size_t pattern) const { return &votes[pattern * stride]; }
};

Patterns find_patterns(const Stack& stack, Pacer& pacer);

// Gives each pixel its pattern's value, in a map that starts as zeros.
template <class Value, class Item>
void paint(const Patterns& patterns, const std::vector<Value>& values, Item* map) {
  for (const Run& run : patterns.runs) {
    if (const auto value = static_cast<Item>(values[run.pattern]))
      std::fill_n(map, run.pixels, value);
    map += run.pixels;
  }
}

}  // namespace regionkit::masks
