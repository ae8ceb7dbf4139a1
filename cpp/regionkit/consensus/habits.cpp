#include "regionkit/consensus/habits.hpp"

#include <algorithm>

namespace regionkit::consensus {
namespace {

constexpr int rounds = 8;
constexpr float degrees_of_freedom = 3;
// Everyone starts with this many imagined boxes: unbiased, and as precise as the crowd's.
constexpr float prior_boxes = 5;
// ... and with this many in which their four edges differ in precision as the crowd's do.
constexpr float prior_shape_boxes = 20;
constexpr float few_people = 12;
constexpr float first_variance = 0.05f * 0.05f, min_variance = 0.001f * 0.001f;

// The groups of two or more, packed so that a round reads little memory.
struct Comparisons {
  Lists<Edges> offsets;  // from the group's mean box
  std::vector<std::int32_t> people;
  std::vector<Edges> centres;  // each group's latest consensus
};

struct Residuals {
  EdgeSum trust, shifts, squares;
};

Edges at_least(Edges edges, float least) { return edges < least ? Edges{} + least : edges; }

// Moves each group's consensus, and sums how far each person's edges lie from it.
std::vector<Residuals> compare(Comparisons& groups, const std::vector<Habit>& habits) {
  std::vector<Residuals> residuals(habits.size());
  std::vector<Edges> trusts;
  for (std::int32_t group = 0; group < groups.offsets.size(); ++group) {
    const std::span<const Edges> offsets = groups.offsets[group];
    const std::int32_t* people = &groups.people[groups.offsets.starts[group]];
    if (trusts.size() < offsets.size()) trusts.resize(offsets.size());
    Edges total{}, moment{}, centre = groups.centres[group];
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      const Habit& habit = habits[people[i]];
      const Edges error = offsets[i] - habit.bias - centre;
      trusts[i] = (degrees_of_freedom + 1) / (degrees_of_freedom + error * error * habit.weight);
      total += trusts[i] * habit.weight;
      moment += trusts[i] * habit.weight * error;
    }
    const Edges share = 1 / total;
    groups.centres[group] = centre += moment * share;
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      const Habit& habit = habits[people[i]];
      const Edges shift = offsets[i] - centre, error = shift - habit.bias;
      // A box pulls the consensus towards itself, which hides part of its error.
      const Edges visible = at_least(1 - trusts[i] * habit.weight * share, 0.05f);
      Residuals& sums = residuals[people[i]];
      sums.trust.add(trusts[i]);
      sums.shifts.add(trusts[i] * shift);
      sums.squares.add(trusts[i] * error * error / visible);
    }
  }
  return residuals;
}

void refit(std::vector<Habit>& habits, const std::vector<Residuals>& residuals, float boxes) {
  EdgeSum squares;
  for (const Residuals& sums : residuals) squares.add(sums.squares.value());
  const Edges usual = at_least(squares.value() / boxes, min_variance);
  for (std::size_t person = 0; person < habits.size(); ++person) {
    Habit& habit = habits[person];
    const auto evidence = static_cast<float>(habit.evidence);
    const Edges own = residuals[person].squares.value();
    const Edges expected = usual * (mean_of(own / usual) + prior_boxes) / (evidence + prior_boxes);
    const Edges variance = (own + prior_shape_boxes * expected) / (evidence + prior_shape_boxes);
    habit.weight = 1 / at_least(variance, min_variance);
    habit.bias = residuals[person].shifts.value() / (residuals[person].trust.value() + prior_boxes);
  }
}

// Among a few people, two may share a bias by chance. This much added to everyone's squared error
// evens out their say, though not that of one whose bias is far above the median.
float doubt_about_zero(const std::vector<Habit>& habits) {
  std::vector<float> squares;
  for (const Habit& habit : habits) {
    if (habit.evidence > 0) squares.push_back(mean_of(habit.bias * habit.bias));
  }
  const auto median = squares.begin() + std::ssize(squares) / 2;
  std::nth_element(squares.begin(), median, squares.end());
  const float fewness = few_people / static_cast<float>(squares.size());
  return *median * fewness * fewness;
}

// Only differences between biases can be seen. Zero is put among the people who err least, because
// careless drawing is loose drawing; how much someone drew, past a few boxes, earns them no say.
Edges common_bias(const std::vector<Habit>& habits) {
  const float doubt = doubt_about_zero(habits);
  const auto say = [&](const Habit& habit) {
    const auto evidence = static_cast<float>(habit.evidence);
    const float error = habit.variance() + mean_of(habit.bias * habit.bias) + doubt;
    return evidence / (evidence + prior_boxes) / (error * error);
  };
  float most = 0;
  for (const Habit& habit : habits) most = std::max(most, say(habit));
  EdgeSum moment, total;
  for (const Habit& habit : habits) {
    const Edges share = Edges{} + say(habit) / most;
    moment.add(share * habit.bias);
    total.add(share);
  }
  return moment.value() / total.value();
}

}  // namespace

std::vector<Habit> learn_habits(const Lists<Mark>& votes, std::span<const Box<double>> means,
                                std::int32_t person_count, Pacer& pacer) {
  std::vector<Habit> habits(person_count, {Edges{}, Edges{} + 1 / first_variance, 0});
  Comparisons groups;
  groups.offsets.items.reserve(votes.items.size());
  groups.people.reserve(votes.items.size());
  for (std::int32_t group = 0; group < votes.size(); ++group) {
    if (votes[group].size() < 2) continue;
    for (const Mark& mark : votes[group]) {
      groups.offsets.items.push_back(offsets_from(means[group], mark.box));
      groups.people.push_back(mark.person);
      ++habits[mark.person].evidence;
    }
    groups.offsets.close();
  }
  groups.centres.resize(groups.offsets.size());

  for (int round = 0; round < rounds && !groups.people.empty(); ++round) {
    refit(habits, compare(groups, habits), static_cast<float>(groups.people.size()));
    const Edges common = common_bias(habits);
    for (Habit& habit : habits) {
      if (habit.evidence > 0) habit.bias -= common;
    }
    for (Edges& centre : groups.centres) centre += common;
    pacer.did(groups.people.size());
  }
  return habits;
}

}  // namespace regionkit::consensus
