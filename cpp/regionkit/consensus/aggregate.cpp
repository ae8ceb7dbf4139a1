#include "regionkit/consensus/aggregate.hpp"

#include <utility>

namespace regionkit::consensus {

Consensus aggregate(const Crowd& crowd, const Method& method, Pacer& pacer) {
  const CrowdIndex index(crowd);
  const Lists<std::int32_t>& viewers = index.viewers();
  Groups groups = find_groups(crowd, index, method.linking, pacer);

  Consensus result;
  result.boxes = mean_boxes(groups.votes);
  std::vector<AnnotatorModel> models;
  if (!crowd.anonymous()) {
    models = fit_annotators(groups.votes, result.boxes, crowd.person_count, pacer);
  }
  if (method.fusion == Fusion::median) result.boxes = median_boxes(groups.votes);
  if (method.fusion == Fusion::weighted) {
    result.boxes = weighted_boxes(groups, result.boxes, models, pacer);
  }
  const std::vector<std::int32_t> viewer_counts = count_viewers(crowd, groups, viewers);
  const Labelling labelling = elect_labels(crowd, groups, viewer_counts, models, pacer);
  result.verdicts =
      judge_groups(crowd, groups, viewers, labelling.votes, method.min_support, pacer);
  const std::vector<Record> records = count_records(crowd, groups, viewers, result.verdicts);
  result.people = rank_people(models, records, labelling.accuracies);
  result.images = rank_images(viewer_counts, result.verdicts);
  result.group_of_row = std::move(groups.of_row);
  return result;
}

}  // namespace regionkit::consensus
