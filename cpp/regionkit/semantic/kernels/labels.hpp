// Reads a block of labels of any type: where they change, their values, and their classes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

// A flag is a byte whose every non-zero value means 1. A colour's value is 0xRRGGBB.
enum class LabelType { flag, u8, i8, u16, i16, u32, i32, u64, i64, rgb, rgba, count };

// The most labels in one search for changes: few enough that they are still cached afterwards.
constexpr std::size_t block_size = 32768;
// How far find_changes may write past the entries that it reports.
constexpr std::size_t list_slack = 32;

// Values below `count` are their own code, the void value has code `count`, and any other value
// has code `count + 1`. The void value may lie among the classes, and is then no class.
struct Classes {
  std::uint16_t count;
  bool has_void;
  std::int64_t void_value;
};

struct Changes {
  std::uint64_t* marks;  // a bit for each label, in groups of 4096; those already set are kept
  std::uint16_t* at;     // unless null, gets the marked places in order
  std::size_t limit;     // the search stops once it has found more than this; at most block_size
  std::size_t count = 0;
};

struct LabelReader {
  std::size_t bytes;
  // Adds the places where a label differs from the one before, in either of two blocks.
  void (*find_changes)(const void* one, const void* other, std::size_t size, Changes& changes);
  void (*gather)(const void* labels, const std::uint16_t* at, std::size_t size,
                 std::int64_t* values);
  // Copies the labels at `at`, keeping their type.
  void (*pick)(const void* labels, const std::uint16_t* at, std::size_t size, void* picked);
  void (*classify)(const void* labels, std::size_t size, Classes classes, std::uint16_t* codes);
  // A short cut past the codes, for fewer than 255 classes: finds each pair's cell in the layout of
  // semantic/confusion.hpp. Returns false unless every prediction is a class, and every truth a
  // class or void.
  bool (*find_cells)(const void* pred, const void* truth, std::size_t size, Classes classes,
                     std::uint16_t* cells);
};

struct LabelKernels {
  LabelReader readers[static_cast<int>(LabelType::count)];
};

}  // namespace regionkit::simd
