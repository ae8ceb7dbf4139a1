#include "regionkit/consensus/agreement.hpp"

#include <algorithm>

#include "regionkit/consensus/grouping.hpp"

namespace regionkit::consensus {
namespace {

// A row that is there twice was exported twice, and is no second opinion.
void remove_copies(const Crowd& crowd, std::vector<Annotation>& annotations) {
  const auto is_copy = [&](const Annotation& a, const Annotation& b) {
    return a.box == b.box && a.person == b.person && a.label == b.label &&
           overlap_of(crowd, a, b) > 0.999;
  };
  annotations.erase(std::unique(annotations.begin(), annotations.end(), is_copy),
                    annotations.end());
}

}  // namespace

Agreement measure_agreement(const Crowd& crowd, double min_iou, Pacer& pacer) {
  const CrowdIndex index(crowd);
  UnitMatcher matcher(crowd, min_iou, pacer);
  AlphaTally alphas(crowd.label_count);
  PairTally pairs(crowd.person_count, index.viewers());
  std::vector<ImageAgreement> images;
  std::vector<Annotation> annotations;
  std::vector<std::int32_t> place_of(crowd.person_count);
  Lists<std::int32_t> units;
  for (std::int32_t image = 0; image < index.viewers().size(); ++image) {
    const std::span<const std::int32_t> viewers = index.viewers()[image];
    const auto count = static_cast<std::int32_t>(viewers.size());
    index.read_annotations(image, annotations);
    remove_copies(crowd, annotations);
    images.push_back({image, not_a_number, count, static_cast<std::int32_t>(annotations.size())});
    if (count < 2) continue;

    for (std::int32_t place = 0; place < count; ++place) place_of[viewers[place]] = place;
    for (Annotation& annotation : annotations) annotation.person = place_of[annotation.person];
    try {
      matcher.match(annotations, count);
    } catch (const std::length_error& error) {
      throw TooManyOverlaps(error, image);
    }
    sort_positions(matcher.units(), annotations.size(), units);
    images.back().alpha = alphas.add_image(annotations, units, count);
    pairs.add_image(viewers, annotations, matcher.matches());
    pacer.did(annotations.size() + viewers.size() * viewers.size());
  }
  return {alphas.alpha(), pairs.f1(),    std::move(images),  alphas.classes(),
          pairs.people(), pairs.pairs(), alphas.confusions()};
}

}  // namespace regionkit::consensus
