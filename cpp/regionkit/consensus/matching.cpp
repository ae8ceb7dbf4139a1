#include "regionkit/consensus/matching.hpp"

#include <algorithm>

#include "regionkit/consensus/overlaps.hpp"

namespace regionkit::consensus {

constexpr double min_overlap = 0.3;

std::vector<Match> match_boxes(const Crowd& both, std::int32_t first_truth) {
  const CrowdIndex index(both);
  std::vector<Annotation> annotations;
  std::vector<Match> matches, candidates;
  std::vector<bool> taken(both.boxes.size());
  for (std::int32_t image = 0; image < both.image_count; ++image) {
    index.read_annotations(image, annotations);
    candidates.clear();
    for_each_neighbour(annotations, min_overlap, [&](std::int32_t i, std::int32_t j) {
      const auto [pred, truth] = std::minmax(annotations[i].row, annotations[j].row);
      if (pred >= first_truth || truth < first_truth) return;
      const double overlap = iou(annotations[i].box, annotations[j].box);
      if (overlap > min_overlap) candidates.push_back({pred, truth, overlap});
    });
    std::stable_sort(candidates.begin(), candidates.end(),
                     [](const Match& a, const Match& b) { return a.iou > b.iou; });
    for (const auto [pred, truth, overlap] : candidates) {
      if (taken[pred] || taken[truth]) continue;
      taken[pred] = taken[truth] = true;
      matches.push_back({pred, truth - first_truth, overlap});
    }
  }
  return matches;
}

}  // namespace regionkit::consensus
