// The best class of the pixels in cells whose four corners disagree about it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

// How many entries past the end of a row of scores, or of weights, the kernel may read.
constexpr std::size_t band_slack = 16;

// Two neighbouring rows of scores, and the pixels between them. A cell lies between two columns.
struct Band {
  const float* scores[2];  // a row of `pitch` for each class
  const std::uint16_t* best[2];
  std::size_t classes, pitch;

  const std::uint32_t* starts;  // each cell's first column of pixels, and then the width
  const float* right_weights;   // for each column of pixels
  const float* lower_weights;   // for each row of pixels
  std::size_t height, width;
};

// `cells` lists `count` cells in rising order. `scratch` has room for three entries a class.
template <class Label>
using LabelCells = void (*)(const Band& band, const std::uint32_t* cells, std::size_t count,
                            std::uint16_t* scratch, Label* labels);

struct MixedCellKernels {
  LabelCells<std::uint8_t> narrow;
  LabelCells<std::uint16_t> wide;
};

}  // namespace regionkit::simd
