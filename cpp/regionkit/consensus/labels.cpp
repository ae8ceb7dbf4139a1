#include "regionkit/consensus/labels.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace regionkit::consensus {
namespace {

constexpr int rounds = 8;
// Everyone starts with this many imagined labels, as reliable as the crowd's.
constexpr double prior_labels = 5;
constexpr double first_reliability = 0.8;

// A person's vote for one of the labels that their group was given.
struct Vote {
  std::int32_t person, candidate;
};

// The labelled votes of each group, packed so that a round reads little memory.
struct Ballots {
  Lists<Vote> votes;
  Lists<std::int32_t> candidates;
  std::vector<double> frequencies;  // of each label, among all votes
};

// An anonymous crowd votes as person 0.
Ballots collect_ballots(const Lists<Annotation>& groups, std::int32_t label_count) {
  Ballots ballots{{}, {}, std::vector<double>(label_count)};
  ballots.votes.items.reserve(groups.items.size());
  std::vector<std::int32_t>& labels = ballots.candidates.items;
  for (std::int32_t group = 0; group < groups.size(); ++group) {
    const std::int32_t first = ballots.candidates.starts.back();
    for (const Annotation& annotation : groups[group]) {
      if (annotation.label == none) continue;
      const auto at =
          std::find(labels.begin() + first, labels.end(), annotation.label) - labels.begin();
      if (at == std::ssize(labels)) labels.push_back(annotation.label);
      ballots.votes.items.push_back({std::max(annotation.person, 0), std::int32_t(at - first)});
      ++ballots.frequencies[annotation.label];
    }
    ballots.votes.close();
    ballots.candidates.close();
  }
  for (double& count : ballots.frequencies) count /= double(ballots.votes.items.size());
  return ballots;
}

// The chance that each of a group's candidates is its true label.
class Posterior {
 public:
  explicit Posterior(const Ballots& ballots) : ballots_(ballots) {}

  // `odds` holds each person's odds of knowing a label.
  void compute(std::int32_t group, std::span<const double> odds) {
    const std::span<const std::int32_t> labels = ballots_.candidates[group];
    if (candidates_.size() < labels.size()) candidates_.resize(labels.size());
    const std::span candidates(candidates_.data(), labels.size());
    double others = 1;  // a label that nobody gave may be the true one
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const double frequency = ballots_.frequencies[labels[i]];
      candidates[i] = {frequency, 1 / frequency, 0};
      others -= frequency;
    }
    int top = 0;
    for (const auto [person, at] : ballots_.votes[group]) {
      Candidate& candidate = candidates[at];
      candidate.chance *= 1 + odds[person] * candidate.rarity;
      if (candidate.chance > 0x1p500) {  // hundreds of votes would overflow
        candidate.chance *= 0x1p-500;
        top = std::max(top, candidate.exponent += 500);
      }
    }
    double total = top ? 0 : others;
    for (Candidate& candidate : candidates) {
      if (top) candidate.chance = std::ldexp(candidate.chance, candidate.exponent - top);
      total += candidate.chance;
    }
    scale_ = 1 / total;
  }

  double chance(std::int32_t candidate) const { return candidates_[candidate].chance * scale_; }

  // The chance that a vote was knowledge, and not a guess that happened to be right.
  double chance_known(std::int32_t candidate, double odds) const {
    const double ratio = odds * candidates_[candidate].rarity;
    return chance(candidate) * ratio / (1 + ratio);
  }

 private:
  struct Candidate {
    double chance, rarity;
    int exponent;
  };

  const Ballots& ballots_;
  std::vector<Candidate> candidates_;
  double scale_ = 0;
};

struct Labellers {
  std::vector<double> odds;        // of knowing a label
  std::vector<double> accuracies;  // NaN for someone who was never compared
  double usual_reliability = first_reliability;
};

// One round of expectation-maximisation, over the groups with two labelled votes or more.
void refit(Labellers& people, const Ballots& ballots) {
  struct Sums {
    double votes, known, right;
  };
  std::vector<Sums> sums(people.odds.size());
  Posterior posterior(ballots);
  for (std::int32_t group = 0; group < ballots.votes.size(); ++group) {
    if (ballots.votes[group].size() < 2) continue;
    posterior.compute(group, people.odds);
    for (const auto [person, candidate] : ballots.votes[group]) {
      ++sums[person].votes;
      sums[person].known += summable(posterior.chance_known(candidate, people.odds[person]));
      sums[person].right += summable(posterior.chance(candidate));
    }
  }
  Sums crowd{prior_labels, prior_labels * first_reliability, 0};
  for (const Sums& own : sums) crowd.votes += own.votes, crowd.known += own.known;
  people.usual_reliability = crowd.known / crowd.votes;
  for (std::size_t person = 0; person < sums.size(); ++person) {
    const auto [votes, known, right] = sums[person];
    const double reliability =
        (known + prior_labels * people.usual_reliability) / (votes + prior_labels);
    people.odds[person] = reliability / std::max(1 - reliability, 1e-9);
    people.accuracies[person] = votes > 0 ? right / votes : not_a_number;
  }
}

// What a group's voters add up to for one label.
struct Count {
  std::int32_t votes;
  double weight, precision;
};

LabelVote elect(std::span<const std::int32_t> labels, std::span<const Count> counts,
                const Posterior& posterior, std::int32_t viewer_count) {
  const auto standing = [&](std::int32_t at) {
    return std::tuple(2 * counts[at].votes > viewer_count, posterior.chance(at),
                      counts[at].precision);
  };
  std::int32_t best = 0;
  double votes = 0, weight = 0, conflict = 0;
  for (std::int32_t at = 0; at < std::ssize(counts); ++at) {
    if (standing(at) > standing(best)) best = at;
    votes += counts[at].votes;
    conflict += weight * counts[at].weight;
    weight += counts[at].weight;
  }
  const double pairs = std::max(votes * (votes - 1) / 2, 1.0);
  return {labels[best], counts[best].votes / votes, 1 - conflict / pairs};
}

}  // namespace

Labelling elect_labels(const Crowd& crowd, const Groups& groups,
                       std::span<const std::int32_t> viewer_counts,
                       std::span<const AnnotatorModel> models, Pacer& pacer) {
  const std::size_t person_count = std::max(crowd.person_count, 1);
  Labellers people{std::vector(person_count, first_reliability / (1 - first_reliability)),
                   std::vector(person_count, not_a_number)};
  std::vector<LabelVote> votes(groups.votes.size(), {none, not_a_number, 1});
  if (crowd.labels.empty()) return {votes, people.accuracies};

  const Ballots ballots = collect_ballots(groups.votes, crowd.label_count);
  const std::vector<std::int32_t>& starts = ballots.candidates.starts;
  const auto has_several = [](std::int32_t start, std::int32_t end) { return end - start > 1; };
  const bool any_conflict = std::ranges::adjacent_find(starts, has_several) != starts.end();
  for (int round = 0; round < rounds && any_conflict && !crowd.anonymous(); ++round) {
    refit(people, ballots);
    pacer.did(ballots.votes.items.size());
  }

  Posterior posterior(ballots);
  std::vector<Count> counts;
  for (std::int32_t group = 0; group < groups.votes.size(); ++group) {
    const std::span<const std::int32_t> labels = ballots.candidates[group];
    if (labels.size() == 1) votes[group] = {labels[0], 1, 1};
    if (labels.size() < 2) continue;
    counts.assign(labels.size(), {});
    for (const auto [person, candidate] : ballots.votes[group]) {
      const double odds = people.odds[person];
      ++counts[candidate].votes;
      // A conflict with someone who is known to guess is no reason to review an image.
      counts[candidate].weight += std::min(odds / (1 + odds) / people.usual_reliability, 1.0);
      if (!crowd.anonymous()) counts[candidate].precision += mean_of(models[person].weight);
    }
    posterior.compute(group, people.odds);
    votes[group] = elect(labels, counts, posterior, viewer_counts[groups.images[group]]);
  }
  return {votes, people.accuracies};
}

}  // namespace regionkit::consensus
