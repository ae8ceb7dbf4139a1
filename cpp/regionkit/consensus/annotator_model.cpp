#include "regionkit/consensus/annotator_model.hpp"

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
  EdgeSum robust_weight, shifts, squares;
};

Edges at_least(Edges edges, float least) { return edges < least ? Edges{} + least : edges; }

// Moves each group's consensus, and sums how far each person's edges lie from it.
std::vector<Residuals> compare(Comparisons& groups, const std::vector<AnnotatorModel>& models) {
  std::vector<Residuals> residuals(models.size());
  std::vector<Edges> robust_weights;
  for (std::int32_t group = 0; group < groups.offsets.size(); ++group) {
    const std::span<const Edges> offsets = groups.offsets[group];
    const std::int32_t* people = &groups.people[groups.offsets.starts[group]];
    if (robust_weights.size() < offsets.size()) robust_weights.resize(offsets.size());
    Edges total{}, moment{}, centre = groups.centres[group];
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      const AnnotatorModel& model = models[people[i]];
      const Edges error = offsets[i] - model.bias - centre;
      robust_weights[i] =
          (degrees_of_freedom + 1) / (degrees_of_freedom + error * error * model.weight);
      total += robust_weights[i] * model.weight;
      moment += robust_weights[i] * model.weight * error;
    }
    const Edges share = 1 / total;
    groups.centres[group] = centre += moment * share;
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      const AnnotatorModel& model = models[people[i]];
      const Edges shift = offsets[i] - centre, error = shift - model.bias;
      // A box pulls the consensus towards itself, which hides part of its error.
      const Edges visible = at_least(1 - robust_weights[i] * model.weight * share, 0.05f);
      Residuals& sums = residuals[people[i]];
      sums.robust_weight.add(robust_weights[i]);
      sums.shifts.add(robust_weights[i] * shift);
      sums.squares.add(robust_weights[i] * error * error / visible);
    }
  }
  return residuals;
}

void refit(std::vector<AnnotatorModel>& models, const std::vector<Residuals>& residuals,
           float boxes) {
  EdgeSum squares;
  for (const Residuals& sums : residuals) squares.add(sums.squares.value());
  const Edges usual = at_least(squares.value() / boxes, min_variance);
  for (std::size_t person = 0; person < models.size(); ++person) {
    AnnotatorModel& model = models[person];
    const auto comparisons = static_cast<float>(model.comparisons);
    const Edges own = residuals[person].squares.value();
    const Edges expected =
        usual * (mean_of(own / usual) + prior_boxes) / (comparisons + prior_boxes);
    const Edges variance = (own + prior_shape_boxes * expected) / (comparisons + prior_shape_boxes);
    model.weight = 1 / at_least(variance, min_variance);
    model.bias =
        residuals[person].shifts.value() / (residuals[person].robust_weight.value() + prior_boxes);
  }
}

// In a small crowd, two people may share a bias by chance. Adding this to everyone's squared error
// makes their weights more alike, except for someone whose bias is far above the median.
float small_crowd_error(const std::vector<AnnotatorModel>& models) {
  std::vector<float> squares;
  for (const AnnotatorModel& model : models) {
    if (model.comparisons > 0) squares.push_back(mean_of(model.bias * model.bias));
  }
  const auto median = squares.begin() + std::ssize(squares) / 2;
  std::nth_element(squares.begin(), median, squares.end());
  const float smallness = few_people / static_cast<float>(squares.size());
  return *median * smallness * smallness;
}

// The data show only differences between biases, so a weighted mean of them is taken for zero.
// People with small errors weigh most; drawing more than a few boxes adds little weight.
Edges common_bias(const std::vector<AnnotatorModel>& models) {
  const float shared_error = small_crowd_error(models);
  const auto weight_of = [&](const AnnotatorModel& model) {
    const auto comparisons = static_cast<float>(model.comparisons);
    const float error = model.variance() + mean_of(model.bias * model.bias) + shared_error;
    return comparisons / (comparisons + prior_boxes) / (error * error);
  };
  float most = 0;
  for (const AnnotatorModel& model : models) most = std::max(most, weight_of(model));
  EdgeSum moment, total;
  for (const AnnotatorModel& model : models) {
    const Edges share = Edges{} + weight_of(model) / most;
    moment.add(share * model.bias);
    total.add(share);
  }
  return moment.value() / total.value();
}

}  // namespace

std::vector<AnnotatorModel> fit_annotators(const Lists<Annotation>& votes,
                                           std::span<const Box<double>> means,
                                           std::int32_t person_count, Pacer& pacer) {
  std::vector<AnnotatorModel> models(person_count, {Edges{}, Edges{} + 1 / first_variance, 0});
  Comparisons groups;
  groups.offsets.items.reserve(votes.items.size());
  groups.people.reserve(votes.items.size());
  for (std::int32_t group = 0; group < votes.size(); ++group) {
    if (votes[group].size() < 2) continue;
    for (const Annotation& annotation : votes[group]) {
      groups.offsets.items.push_back(offsets_from(means[group], annotation.box));
      groups.people.push_back(annotation.person);
      ++models[annotation.person].comparisons;
    }
    groups.offsets.close();
  }
  groups.centres.resize(groups.offsets.size());

  for (int round = 0; round < rounds && !groups.people.empty(); ++round) {
    refit(models, compare(groups, models), static_cast<float>(groups.people.size()));
    const Edges common = common_bias(models);
    for (AnnotatorModel& model : models) {
      if (model.comparisons > 0) model.bias -= common;
    }
    for (Edges& centre : groups.centres) centre += common;
    pacer.did(groups.people.size());
  }
  return models;
}

}  // namespace regionkit::consensus
