#include "regionkit/proposals/overlap.hpp"

#include <algorithm>
#include <cmath>

namespace regionkit::proposals {
namespace {

// Walks down the ranking, keeping one object's best overlap so far.
struct BestOverlap {
  Box<double> object;
  double best = 0;
  std::int64_t best_rank = 0, rank = 0;

  void advance(BoxSpan ranked, std::int64_t budget) {
    for (const auto end = std::min<std::int64_t>(budget, std::ssize(ranked)); rank < end; ++rank) {
      if (!may_beat_best(ranked[rank])) continue;
      if (const double value = iou(object, ranked[rank]); value > best) {
        best = value;
        best_rank = rank;
      }
    }
  }

  // A quick test that rules out most boxes, with no division and no unpredictable branch.
  bool may_beat_best(const Box<double>& box) const {
    const double width = std::min(object.x2, box.x2) - std::max(object.x1, box.x1);
    const double height = std::min(object.y2, box.y2) - std::max(object.y1, box.y1);
    const double shared = std::abs(width) * std::abs(height);
    const double lead = shared - 0.999 * best * (object.area() + box.area() - shared);
    return std::min(lead, std::min(width, height)) > 0;
  }
};

}  // namespace

std::int64_t first_invalid(BoxSpan boxes) {
  constexpr double limit = 0x1p31;
  const auto found = std::ranges::find_if_not(boxes, [](const Box<double>& box) {
    return -limit <= box.x1 && box.x1 <= box.x2 && box.x2 <= limit &&  //
           -limit <= box.y1 && box.y1 <= box.y2 && box.y2 <= limit;
  });
  return found == boxes.end() ? -1 : found - boxes.begin();
}

double OverlapSums::add(BoxSpan ranked, BoxSpan objects, std::span<const std::size_t> classes) {
  for (std::size_t b = 0; b < budgets.size(); ++b) {
    boxes[b] += std::min<std::int64_t>(budgets[b], std::ssize(ranked));
  }
  closest.clear();
  double total = 0;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    while (class_sizes.size() <= classes[i]) {
      class_sizes.push_back(0);
      class_overlaps.emplace_back(budgets.size());
    }
    ++class_sizes[classes[i]];
    auto& of_size = totals[(objects[i].area() >= 32 * 32) + (objects[i].area() >= 96 * 96)];
    BestOverlap overlap{objects[i]};
    for (std::size_t b = 0; b < budgets.size(); ++b) {
      overlap.advance(ranked, budgets[b]);
      auto& [count, found, best, average_recall] = of_size[b];
      count += 1;
      found += overlap.best >= threshold;
      best += overlap.best;
      average_recall += std::max(0.0, 2 * overlap.best - 1);
      class_overlaps[classes[i]][b] += overlap.best;
    }
    closest.push_back(overlap.best_rank);
    total += overlap.best;
  }
  return total;
}

}  // namespace regionkit::proposals
