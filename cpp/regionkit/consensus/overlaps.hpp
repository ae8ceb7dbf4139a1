// Finds the pairs of boxes whose IoU is above 0.3, by a sweep from the left. A crowded image is
// first cut into bands about one box high, so that the cost follows the number of neighbours.
// Precondition: marks are sorted by x1, and have an area.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "regionkit/consensus/crowd.hpp"

namespace regionkit::consensus {

inline constexpr double least_overlap = 0.3;

// Calls visit(i, j, iou) once for each such pair, with i < j.
template <class Visit>
void for_each_overlap(std::span<const Mark> marks, Visit visit) {
  // Such a pair shares at least this much of each box's width and height; the rest is for rounding.
  constexpr double share = least_overlap - 0.01;
  const auto count = static_cast<std::int32_t>(marks.size());
  const auto sweep = [&](std::int32_t size, auto position, auto is_ours) {
    for (std::int32_t first = 0; first < size; ++first) {
      const Box<double> a = marks[position(first)].box;
      const double reach = a.x2 - share * a.width(), area = a.area();
      for (std::int32_t second = first + 1; second < size; ++second) {
        const Box<double>& b = marks[position(second)].box;
        if (b.x1 > reach) break;
        // One branch that is easy to predict; a negative height fails the test by itself.
        const double shared =
            (std::min(a.x2, b.x2) - b.x1) * (std::min(a.y2, b.y2) - std::max(a.y1, b.y1));
        if (shared * (1 + share) < share * (area + b.area())) continue;
        const double overlap = iou(a, b);
        if (overlap > least_overlap && is_ours(a, b)) {
          visit(position(first), position(second), overlap);
        }
      }
    }
  };
  if (count <= 128) return sweep(count, std::identity(), [](auto&, auto&) { return true; });

  double top = marks[0].box.y1, bottom = top, heights = 0;
  for (const Mark& mark : marks) {
    top = std::min(top, mark.box.y1);
    bottom = std::max(bottom, mark.box.y2);
    heights += mark.box.height();
  }
  const double band_height = std::max(heights, bottom - top) / count;
  const auto band_at = [&](double y) { return static_cast<std::size_t>((y - top) / band_height); };
  std::vector<std::vector<std::int32_t>> bands(band_at(bottom) + 1);
  for (std::int32_t i = 0; i < count; ++i) {
    const std::size_t last = band_at(marks[i].box.y2 - share * marks[i].box.height());
    for (std::size_t band = band_at(marks[i].box.y1); band <= last; ++band)
      bands[band].push_back(i);
  }
  for (std::size_t band = 0; band < bands.size(); ++band) {
    // A pair belongs to the band in which its shared area starts.
    sweep(
        static_cast<std::int32_t>(bands[band].size()), [&](auto at) { return bands[band][at]; },
        [&](auto& a, auto& b) { return band_at(std::max(a.y1, b.y1)) == band; });
  }
}

}  // namespace regionkit::consensus
