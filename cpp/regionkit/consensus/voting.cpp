#include "regionkit/consensus/voting.hpp"

#include <algorithm>

#include "regionkit/consensus/lone_boxes.hpp"

namespace regionkit::consensus {
namespace {

// Records are counted against the groups with this support.
constexpr double provisional_support = 0.4;
constexpr double sure_support = 0.5, min_confidence = 1.0 / 3;
// Everyone starts with this many imagined boxes, right as often as the crowd's.
constexpr double prior_boxes = 5;
// Nobody confirms where a lone box lies, so its vote counts for less.
constexpr double lone_box_weight = 0.5;

// For each person, matched / (matched + failures), shrunk towards the crowd's rate.
std::vector<double> success_rates(std::span<const Record> records,
                                  std::int32_t Record::* failures) {
  double matched = 1, tried = 2;  // Laplace's rule keeps every rate above zero
  for (const Record& record : records) {
    matched += record.matched;
    tried += record.matched + record.*failures;
  }
  std::vector<double> rates;
  for (const Record& record : records) {
    rates.push_back(summable((record.matched + prior_boxes * matched / tried) /
                             (record.matched + record.*failures + prior_boxes)));
  }
  return rates;
}

// A box is weighed by its author's precision, and more if the group is unusually tight.
// A viewer who did not draw it is weighed by their recall.
void weigh_votes(const Groups& groups, const Lists<std::int32_t>& viewers,
                 std::span<const Record> records, std::span<Verdict> verdicts) {
  const std::vector<double> precision = success_rates(records, &Record::extra);
  const std::vector<double> recall = success_rates(records, &Record::missed);
  std::vector<double> all_silent(viewers.size());
  for (std::int32_t image = 0; image < viewers.size(); ++image) {
    for (const std::int32_t person : viewers[image]) all_silent[image] += recall[person];
  }
  double agreements = 0, compared = 0;
  for (const Verdict& verdict : verdicts) {
    if (verdict.votes > 1) agreements += summable(verdict.agreement), ++compared;
  }
  for (std::int32_t group = 0; group < groups.votes.size(); ++group) {
    Verdict& verdict = verdicts[group];
    double yes = 0, no = all_silent[groups.images[group]];
    for (const Annotation& annotation : groups.votes[group]) {
      yes += precision[annotation.person];
      no -= recall[annotation.person];
    }
    const double tightness = agreements > 0 ? verdict.agreement * compared / agreements : 1;
    yes *= verdict.votes > 1 ? tightness * tightness : lone_box_weight;
    verdict.confidence = no > 0 ? yes / (yes + no) : 1;
  }
}

std::vector<LoneBox> find_lone_boxes(const Groups& groups, const Lists<std::int32_t>& viewers) {
  std::vector<LoneBox> boxes;
  for (std::int32_t group = 0; group < groups.votes.size(); ++group) {
    const std::span<const std::int32_t> saw = viewers[groups.images[group]];
    if (saw.size() != 2 || groups.votes[group].size() != 1) continue;
    const std::int32_t author = groups.votes[group][0].person;
    boxes.push_back({group, author, saw[saw[0] == author]});
  }
  return boxes;
}

void set_confidences(const Crowd& crowd, const Groups& groups, const Lists<std::int32_t>& viewers,
                     std::span<Verdict> verdicts) {
  std::vector<Record> records = count_records(crowd, groups, viewers, verdicts);
  // Until they are weighed, the boxes of one viewer in two count against nobody.
  const std::vector<LoneBox> lone = find_lone_boxes(groups, viewers);
  for (const LoneBox& box : lone) --records[box.author].extra, --records[box.other_viewer].missed;
  weigh_votes(groups, viewers, records, verdicts);
  const std::vector<double> chances = weigh_lone_boxes(lone, records);
  for (std::size_t i = 0; i < lone.size(); ++i) verdicts[lone[i].group].confidence = chances[i];
}

}  // namespace

double mean_pairwise_iou(std::span<const Annotation> annotations) {
  if (annotations.size() < 2) return not_a_number;
  double sum = 0;
  for (std::size_t i = 1; i < annotations.size(); ++i) {
    for (const Annotation& other : annotations.first(i)) sum += iou(annotations[i].box, other.box);
  }
  return sum / static_cast<double>(annotations.size() * (annotations.size() - 1) / 2);
}

std::vector<std::int32_t> count_viewers(const Crowd& crowd, const Groups& groups,
                                        const Lists<std::int32_t>& viewers) {
  std::vector<std::int32_t> counts(crowd.image_count);
  for (std::int32_t image = 0; image < viewers.size(); ++image) {
    counts[image] = static_cast<std::int32_t>(viewers[image].size());
  }
  for (std::int32_t group = 0; group < groups.votes.size(); ++group) {
    std::int32_t& count = counts[groups.images[group]];
    count = std::max(count, static_cast<std::int32_t>(groups.votes[group].size()));
  }
  return counts;
}

std::vector<Verdict> judge_groups(const Crowd& crowd, const Groups& groups,
                                  const Lists<std::int32_t>& viewers,
                                  std::span<const LabelVote> labels,
                                  std::optional<double> min_support, Pacer& pacer) {
  const std::vector<std::int32_t> viewer_counts = count_viewers(crowd, groups, viewers);
  std::vector<Verdict> verdicts(groups.votes.size());
  for (std::int32_t group = 0; group < groups.votes.size(); ++group) {
    const std::span<const Annotation> annotations = groups.votes[group];
    Verdict& verdict = verdicts[group];
    verdict.image = groups.images[group];
    verdict.votes = static_cast<std::int32_t>(annotations.size());
    verdict.support = verdict.votes / static_cast<double>(viewer_counts[verdict.image]);
    verdict.confidence = verdict.support;
    verdict.agreement = mean_pairwise_iou(annotations);
    verdict.kept = verdict.support >= provisional_support;
    verdict.label = labels[group].label;
    verdict.label_share = labels[group].share;
    verdict.label_agreement = labels[group].agreement;
    pacer.did(annotations.size() * annotations.size());
  }
  if (!crowd.anonymous()) set_confidences(crowd, groups, viewers, verdicts);
  const auto is_kept = [&](double votes, double viewer_count, double confidence) {
    const double support = votes / viewer_count;
    if (min_support) return support >= *min_support;
    return crowd.anonymous() || (votes > 1 && support >= sure_support) ||
           confidence >= min_confidence;
  };
  for (Verdict& verdict : verdicts) {
    const double count = viewer_counts[verdict.image];
    verdict.kept = is_kept(verdict.votes, count, verdict.confidence);
    // Imagine one more viewer, of average record, who votes against the verdict.
    const double vote = !verdict.kept;
    const double confidence = (verdict.confidence * count + vote) / (count + 1);
    verdict.is_close = is_kept(verdict.votes + vote, count + 1, confidence) != verdict.kept ||
                       2 * verdict.votes == count || (verdict.kept && verdict.label_share <= 0.5);
  }
  return verdicts;
}

std::vector<Record> count_records(const Crowd& crowd, const Groups& groups,
                                  const Lists<std::int32_t>& viewers,
                                  std::span<const Verdict> verdicts) {
  if (crowd.anonymous()) return {};
  std::vector<Record> records(crowd.person_count);
  std::vector<std::int32_t> objects(crowd.image_count);
  for (std::int32_t group = 0; group < groups.votes.size(); ++group) {
    const Verdict& verdict = verdicts[group];
    if (viewers[verdict.image].size() < 2) continue;
    objects[verdict.image] += verdict.kept;
    for (const Annotation& annotation : groups.votes[group]) {
      Record& record = records[annotation.person];
      ++(verdict.kept && verdict.votes > 1 ? record.matched : record.extra);
      record.missed -= verdict.kept;
    }
  }
  for (std::int32_t image = 0; image < crowd.image_count; ++image) {
    for (const std::int32_t person : viewers[image]) {
      ++records[person].images;
      records[person].missed += objects[image];
    }
  }
  return records;
}

}  // namespace regionkit::consensus
