// Means of the cues over any box, from the four corners of a summed-area table (Crow, 1984).
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "regionkit/base/box.hpp"
#include "regionkit/proposals/contours.hpp"

namespace regionkit::proposals {

using Cues = std::array<float, cue_channels>;

class CueTable {
 public:
  // The cues summed over some pixels.
  struct Sums {
    std::array<std::uint32_t, cue_channels> cues{};
    std::int32_t area = 0;

    Sums operator-(Sums part) const {
      for (int c = 0; c < cue_channels; ++c) part.cues[c] = cues[c] - part.cues[c];
      return {part.cues, area - part.area};
    }
  };

  // The image has at most 2^23 pixels.
  explicit CueTable(ByteView cues)
      : height(cues.height), width(cues.width), table_((cues.height + 1) * (cues.width + 1)) {
    const std::uint8_t* pixel = cues.data;
    for (std::int32_t y = 0; y < height; ++y) {
      Corner row{};
      for (std::int32_t x = 0; x < width; ++x, pixel += cue_channels) {
        Corner corner = at(x + 1, y);
        for (int c = 0; c < cue_channels; ++c) corner[c] += row[c] += pixel[c];
        table_[(y + 1) * (width + 1) + x + 1] = corner;
      }
    }
    for (int c = 0; c < cue_channels; ++c) overall[c] = 1.0 * table_.back()[c] / cues.pixels();
  }

  Sums sums(const Box<std::int32_t>& box) const {
    const auto [x1, y1, x2, y2] = box;
    const Corner &a = at(x1, y1), &b = at(x2, y1), &c = at(x1, y2), &d = at(x2, y2);
    Sums result{.area = box.width() * box.height()};
    for (int i = 0; i < cue_channels; ++i) result.cues[i] = d[i] - c[i] - b[i] + a[i];
    return result;
  }

  // The means, less those of the whole image; 0 for an empty area.
  Cues centred_means(const Sums& sums) const {
    const float area = sums.area, per_pixel = 1 / (area + 0.01f);
    Cues means;
    for (int c = 0; c < cue_channels; ++c) {
      means[c] = (static_cast<std::int32_t>(sums.cues[c]) - overall[c] * area) * per_pixel;
    }
    return means;
  }

  const std::int32_t height, width;
  Cues overall;

 private:
  using Corner = std::array<std::uint32_t, cue_channels>;

  const Corner& at(std::int32_t x, std::int32_t y) const { return table_[y * (width + 1) + x]; }

  std::vector<Corner> table_;
};

}  // namespace regionkit::proposals
