// Converts RGB bytes to the colour spaces of selective search (Uijlings et al., 2013).
// Every channel spans 0..255, and is rounded to the nearest byte.
#pragma once

#include <cstddef>
#include <cstdint>

#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

enum class ColorSpace { rgb, hsv, lab, rgi, opponent, hue, intensity };

struct ColorKernels {
  // Writes one byte per pixel for hue and intensity, and three for the others.
  void (*convert)(const std::uint8_t* rgb, std::ptrdiff_t pixels, ColorSpace space,
                  std::uint8_t* out);
};

}  // namespace regionkit::simd
