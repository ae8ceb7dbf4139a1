#include "regionkit/proposals/overlap.hpp"

#include <algorithm>

namespace regionkit::proposals {

std::vector<double> best_overlaps(std::span<const Box<double>> ranked,
                                  std::span<const Box<double>> objects,
                                  std::span<const std::int64_t> budgets) {
  std::vector<double> overlaps;
  overlaps.reserve(objects.size() * budgets.size());
  for (const Box<double>& object : objects) {
    double best = 0;
    std::int64_t rank = 0;
    for (const std::int64_t budget : budgets) {
      for (const auto end = std::min<std::int64_t>(budget, std::ssize(ranked)); rank < end;
           ++rank) {
        best = std::max(best, iou(object, ranked[rank]));
      }
      overlaps.push_back(best);
    }
  }
  return overlaps;
}

}  // namespace regionkit::proposals
