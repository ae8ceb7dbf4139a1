#include "regionkit/consensus/aggregate.hpp"

#include <utility>

namespace regionkit::consensus {

Consensus aggregate(const Crowd& crowd, const Method& method, Pacer& pacer) {
  const CrowdIndex index(crowd);
  const Lists<std::int32_t>& viewers = index.viewers();
  Groups groups = find_groups(crowd, index, method.grouping, pacer);

  Consensus result;
  result.boxes = mean_boxes(groups.votes);
  if (!crowd.anonymous()) {
    result.habits = learn_habits(groups.votes, result.boxes, index.people_by_fingerprint(), pacer);
  }
  if (method.fusion == Fusion::median) result.boxes = median_boxes(groups.votes);
  if (method.fusion == Fusion::weighted) {
    result.boxes = weighted_boxes(groups, result.boxes, result.habits, pacer);
  }
  result.verdicts = judge_groups(crowd, groups, viewers, result.habits, method.min_support, pacer);
  result.records = count_records(crowd, groups, viewers, result.verdicts);
  for (std::int32_t image = 0; image < viewers.size(); ++image) {
    result.viewers.push_back(static_cast<std::int32_t>(viewers[image].size()));
  }
  result.images = std::move(groups.images);
  result.group_of_row = std::move(groups.of_row);
  return result;
}

}  // namespace regionkit::consensus
