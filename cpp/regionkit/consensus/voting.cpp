#include "regionkit/consensus/voting.hpp"

#include <algorithm>
#include <utility>

namespace regionkit::consensus {
namespace {

// Records are counted against the groups with this support.
constexpr double provisional_support = 0.4;
constexpr double sure_support = 0.5, least_confidence = 1.0 / 3;
// Everyone starts with this many imagined boxes, right as often as the crowd's.
constexpr double prior_boxes = 5;
// Nobody confirms where a lone box lies, so its vote counts for less.
constexpr double lone_box_weight = 0.5;

double mean_pairwise_iou(std::span<const Mark> marks) {
  if (marks.size() < 2) return not_a_number;
  double sum = 0;
  for (std::size_t i = 1; i < marks.size(); ++i) {
    for (const Mark& other : marks.first(i)) sum += iou(marks[i].box, other.box);
  }
  return sum / static_cast<double>(marks.size() * (marks.size() - 1) / 2);
}

// The most votes win; between equals, those of the more precise people.
class LabelBallot {
 public:
  LabelBallot(std::int32_t label_count, std::span<const Habit> habits)
      : tallies_(label_count), habits_(habits) {}

  void decide(std::span<const Mark> marks, Verdict& verdict) {
    std::int32_t cast = 0;
    for (const Mark& mark : marks) {
      if (mark.label == none) continue;
      ++cast;
      ++tallies_[mark.label].first;
      if (mark.person != none) tallies_[mark.label].second += mean_of(habits_[mark.person].weight);
    }
    Tally best{};
    verdict.label = none;
    for (const Mark& mark : marks) {
      if (mark.label == none) continue;
      if (const Tally tally = std::exchange(tallies_[mark.label], {}); tally > best) {
        best = tally;
        verdict.label = mark.label;
      }
    }
    verdict.label_share = cast ? static_cast<double>(best.first) / cast : not_a_number;
  }

 private:
  using Tally = std::pair<std::int32_t, float>;
  std::vector<Tally> tallies_;
  std::span<const Habit> habits_;
};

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

// A box counts as often as its author's boxes are right, and more if the group is unusually tight.
// A viewer's silence counts as often as they find what is there.
void weigh_votes(const Groups& groups, const Lists<std::int32_t>& viewers,
                 std::span<const Record> records, std::span<Verdict> verdicts) {
  const std::vector<double> right = success_rates(records, &Record::extra);
  const std::vector<double> finds = success_rates(records, &Record::missed);
  std::vector<double> all_silent(viewers.size());
  for (std::int32_t image = 0; image < viewers.size(); ++image) {
    for (const std::int32_t person : viewers[image]) all_silent[image] += finds[person];
  }
  double agreements = 0, compared = 0;
  for (const Verdict& verdict : verdicts) {
    if (verdict.votes > 1) agreements += summable(verdict.agreement), ++compared;
  }
  for (std::int32_t group = 0; group < groups.votes.size(); ++group) {
    Verdict& verdict = verdicts[group];
    double yes = 0, no = all_silent[groups.images[group]];
    for (const Mark& mark : groups.votes[group]) {
      yes += right[mark.person];
      no -= finds[mark.person];
    }
    const double tightness = agreements > 0 ? verdict.agreement * compared / agreements : 1;
    yes *= verdict.votes > 1 ? tightness * tightness : lone_box_weight;
    verdict.confidence = no > 0 ? yes / (yes + no) : 1;
  }
}

}  // namespace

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
                                  const Lists<std::int32_t>& viewers, std::span<const Habit> habits,
                                  std::optional<double> min_support, Pacer& pacer) {
  const std::vector<std::int32_t> electorates = count_viewers(crowd, groups, viewers);
  std::vector<Verdict> verdicts(groups.votes.size());
  LabelBallot ballot(crowd.label_count, habits);
  for (std::int32_t group = 0; group < groups.votes.size(); ++group) {
    const std::span<const Mark> marks = groups.votes[group];
    Verdict& verdict = verdicts[group];
    verdict.image = groups.images[group];
    verdict.votes = static_cast<std::int32_t>(marks.size());
    verdict.support = verdict.votes / static_cast<double>(electorates[verdict.image]);
    verdict.confidence = verdict.support;
    verdict.agreement = mean_pairwise_iou(marks);
    verdict.kept = verdict.support >= provisional_support;
    ballot.decide(marks, verdict);
    pacer.did(marks.size() * marks.size());
  }
  if (!crowd.anonymous()) {
    weigh_votes(groups, viewers, count_records(crowd, groups, viewers, verdicts), verdicts);
  }
  for (Verdict& verdict : verdicts) {
    verdict.kept = min_support ? verdict.support >= *min_support
                               : crowd.anonymous() || verdict.support >= sure_support ||
                                     verdict.confidence >= least_confidence;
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
    const bool kept = verdicts[group].kept;
    objects[groups.images[group]] += kept;
    for (const Mark& mark : groups.votes[group]) {
      ++(kept ? records[mark.person].matched : records[mark.person].extra);
    }
  }
  for (std::int32_t image = 0; image < crowd.image_count; ++image) {
    for (const std::int32_t person : viewers[image]) {
      ++records[person].images;
      records[person].missed += objects[image];
    }
  }
  for (Record& record : records) record.missed -= record.matched;
  return records;
}

}  // namespace regionkit::consensus
