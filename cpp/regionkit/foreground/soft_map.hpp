// A prediction's pixels, for measures that need more than how many each threshold selects.
#pragma once

#include "regionkit/base/buffer.hpp"
#include "regionkit/foreground/histogram.hpp"

namespace regionkit::foreground {

struct SoftMap {
  SoftPixels pixels;
  std::ptrdiff_t height, width;
  const Histogram& histogram;

  std::size_t size() const { return height * width; }

  // Each pixel's level, from 0 to 255.
  Buffer<std::uint8_t> level_map() const;

  // The pixels that one of the thresholds selects.
  BitMap selected(Threshold threshold) const;
};

}  // namespace regionkit::foreground
