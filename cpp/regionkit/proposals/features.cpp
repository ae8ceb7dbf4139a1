#include "regionkit/proposals/features.hpp"

#include <algorithm>
#include <cmath>

#include "regionkit/proposals/contours.hpp"
#include "regionkit/proposals/logarithm.hpp"

namespace regionkit::proposals {
namespace {

using std::int32_t;
using Cues = std::array<float, cue_channels>;

// Cues are taken at one size, so that they mean the same in every photo.
constexpr double cue_pixels = 200 * 200;

// Means of the cues over any box, from the four corners of a summed-area table (Crow, 1984).
class CueTable {
 public:
  explicit CueTable(ByteView cues)
      : whole{0, 0, static_cast<int32_t>(cues.width), static_cast<int32_t>(cues.height)},
        stride_(cues.width + 1),
        table_((cues.height + 1) * stride_) {
    const std::uint8_t* pixel = cues.data;
    for (std::ptrdiff_t y = 0; y < cues.height; ++y) {
      Sums row{};
      for (std::ptrdiff_t x = 0; x < cues.width; ++x, pixel += cue_channels) {
        Sums sums = table_[y * stride_ + x + 1];
        for (int c = 0; c < cue_channels; ++c) sums[c] += row[c] += pixel[c];
        table_[(y + 1) * stride_ + x + 1] = sums;
      }
    }
    for (int c = 0; c < cue_channels; ++c) image_means_[c] = table_.back()[c] / whole.area();
  }

  // The mean within `outer` but not `hole`, less the photo's mean; 0 for an empty area.
  Cues centred_means(const Box<int32_t>& outer, const Box<int32_t>& hole = {}) const {
    const float area = outer.width() * outer.height() - hole.width() * hole.height();
    const Sums within = sums(outer), without = sums(hole);
    Cues means;
    for (int c = 0; c < cue_channels; ++c) {
      means[c] =
          (static_cast<int32_t>(within[c] - without[c]) - image_means_[c] * area) / (area + 1);
    }
    return means;
  }

  const Box<int32_t> whole;

 private:
  using Sums = std::array<std::uint32_t, cue_channels>;

  Sums sums(const Box<int32_t>& box) const {
    const Sums *top = &table_[box.y1 * stride_], *bottom = &table_[box.y2 * stride_];
    Sums result;
    for (int c = 0; c < cue_channels; ++c) {
      result[c] = bottom[box.x2][c] - bottom[box.x1][c] - top[box.x2][c] + top[box.x1][c];
    }
    return result;
  }

  std::ptrdiff_t stride_;
  std::vector<Sums> table_;
  Cues image_means_;
};

Features features_of(const Candidate& candidate, Shape photo, const CueTable& table) {
  const Box<int32_t>& box = candidate.box;
  const float across = 1.0f / photo.width, down = 1.0f / photo.height;
  const Box<float> unit{box.x1 * across, box.y1 * down, box.x2 * across, box.y2 * down};

  // The box in the table, each side moved out by a share of the box's size and by some pixels.
  const auto grown = [&](float share, float pixels) {
    const auto place = [](float at, float shift, int32_t size) {
      return std::clamp(static_cast<int32_t>(at * size + shift + 0.5f), 0, size);
    };
    const float dx = share * unit.width(), dy = share * unit.height();
    const int32_t width = table.whole.x2, height = table.whole.y2;
    return Box<int32_t>{place(unit.x1 - dx, -pixels, width), place(unit.y1 - dy, -pixels, height),
                        place(unit.x2 + dx, pixels, width), place(unit.y2 + dy, pixels, height)};
  };
  const Box<int32_t> own = grown(0, 0);
  const Cues inside = table.centred_means(own), around = table.centred_means(grown(0.2f, 3), own);
  const Cues middle = table.centred_means(grown(-0.2f, 0.5f));
  const float step = table.centred_means(own, grown(-0.08f, 0))[detail] -
                     table.centred_means(grown(0.06f, 3), grown(0, 1))[detail];
  const auto squared = [&](Cue c) { return (middle[c] - around[c]) * (middle[c] - around[c]); };
  const float contrast =
      approx_log2(5 + std::sqrt(squared(lightness) + 4 * (squared(red) + squared(yellow))));

  const float area = unit.width() * unit.height(), side = std::sqrt(area),
              log_area = approx_log2(area);
  const float aspect = approx_log2(static_cast<float>(box.width()) / box.height());
  const float depth = unit.y1 + unit.y2 - 1, fill = candidate.fill / candidate.votes;
  return {1,
          candidate.outline,
          candidate.outline * side,
          fill,
          fill * side,
          candidate.remaining / candidate.votes,
          approx_log2(candidate.votes),
          log_area,
          log_area * log_area,
          aspect,
          aspect * aspect,
          std::abs(unit.x1 + unit.x2 - 1),
          depth,
          depth * depth,
          contrast,
          contrast * side,
          inside[darkness],
          around[darkness],
          inside[contour],
          inside[slant],
          inside[detail],
          around[detail],
          step};
}

}  // namespace

std::vector<Features> compute_features(const CandidatePool& pool, ByteView photo) {
  const ByteImage small = shrink(photo, std::sqrt(photo.pixels() / cue_pixels));
  const CueTable table(cues(converted(small, ColorSpace::lab)));
  std::vector<Features> rows;
  rows.reserve(pool.candidates().size());
  for (const Candidate& candidate : pool.candidates()) {
    rows.push_back(features_of(candidate, pool.limits.photo, table));
  }
  return rows;
}

}  // namespace regionkit::proposals
