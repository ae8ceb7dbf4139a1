// The vectorised stages of counting, on class codes (see labels.hpp).
#pragma once

#include <cstddef>
#include <cstdint>

#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

// Finds each pair's cell in the layout of semantic/confusion.hpp. Returns false, with the cells
// unusable, if any code is neither a class nor void.
template <class Cell>
using FindCells = bool (*)(const std::uint16_t* pred, const std::uint16_t* truth, std::size_t size,
                           std::uint16_t classes, Cell* cells);

struct HistogramKernels {
  FindCells<std::uint16_t> find_short_cells;  // for fewer than 255 classes
  FindCells<std::uint32_t> find_cells;
  // Moves down one row. `last` holds each column's latest code, and `repeats` how often it has
  // repeated, up to `needed`. `eroded` gets that code where it has, and `otherwise` elsewhere.
  void (*track_columns)(const std::uint16_t* codes, std::size_t size, std::uint16_t needed,
                        std::uint16_t otherwise, std::uint16_t* last, std::uint16_t* repeats,
                        std::uint16_t* eroded);
};

}  // namespace regionkit::simd
