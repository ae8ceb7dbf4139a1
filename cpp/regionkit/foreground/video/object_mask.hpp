// A frame's objects, as the runs of each stored value. It is made in one pass over the pixels.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "regionkit/base/image_view.hpp"

namespace regionkit::foreground {

struct ObjectMask {
  struct Run {
    std::int32_t y, begin, end;
  };

  explicit ObjectMask(ImageView<const std::uint8_t> labels);

  std::ptrdiff_t height, width;
  std::array<std::vector<Run>, 256> runs;  // by value; 0 is the background, and has none
};

}  // namespace regionkit::foreground
