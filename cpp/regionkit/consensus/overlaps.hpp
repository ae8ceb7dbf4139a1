// Finds the pairs of boxes that overlap, by a sweep from the left. A crowded image is first cut
// into bands about one box high, so that the cost follows the number of neighbours.
// Precondition: annotations are sorted by x1, and have an area.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>

#include "regionkit/consensus/crowd.hpp"

namespace regionkit::consensus {

// An image or a cluster with more boxes than this is crowded.
inline constexpr std::size_t few_annotations = 128;

// Calls visit(i, later annotations) until each pair whose IoU is above `least` has been given once.
void sweep_bands(std::span<const Annotation> annotations, double least,
                 std::span<const std::uint8_t> settled,
                 const std::function<void(std::int32_t, std::span<const std::int32_t>)>& visit);

// Calls visit(i, j), with i < j, once for each pair whose IoU is above `overlap`, and for a few
// that fall just short. The exact IoU is left to the caller, who needs it for few pairs of a pile.
// Pairs of two `settled` annotations may be left out.
template <class Visit>
void for_each_neighbour(std::span<const Annotation> annotations, double overlap, Visit visit,
                        std::span<const std::uint8_t> settled = {}) {
  const double least = 0.97 * overlap;  // room for rounding
  if (annotations.size() > few_annotations) {
    return sweep_bands(annotations, least, settled,
                       [&](std::int32_t i, std::span<const std::int32_t> others) {
                         for (const std::int32_t j : others) visit(i, j);
                       });
  }
  for (std::int32_t i = 0; i < std::ssize(annotations); ++i) {
    const Box<double> a = annotations[i].box;
    // Such a pair shares at least `least` of each box's width.
    const double reach = a.x2 - least * a.width(), area = a.area();
    for (std::int32_t j = i + 1; j < std::ssize(annotations) && annotations[j].box.x1 <= reach;
         ++j) {
      const Box<double>& b = annotations[j].box;
      // One branch that is easy to predict; a negative height fails the test by itself.
      const double shared =
          (std::min(a.x2, b.x2) - b.x1) * (std::min(a.y2, b.y2) - std::max(a.y1, b.y1));
      if (shared * (1 + least) >= least * (area + b.area())) visit(i, j);
    }
  }
}

}  // namespace regionkit::consensus
