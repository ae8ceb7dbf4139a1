// Fits the ranking's network to annotated objects, by logistic regression on sampled candidates.
#pragma once

#include <span>
#include <vector>

#include "regionkit/base/pacer.hpp"
#include "regionkit/proposals/features.hpp"

namespace regionkit::proposals {

// Laid out as one row of a table.
struct Example {
  Features features;
  float chance;  // that it is an object's box
  float weight;  // how many candidates it stands for
};

// Each object's chance is shared among the candidates closest to it, so a large object, which has
// many, counts no more than a small one.
std::vector<float> chances_of(const std::vector<Candidate>& candidates,
                              std::span<const Box<double>> objects);

// Keeps the candidates that are or seem likely, and a few of the many others.
void sample_examples(const std::vector<Candidate>& candidates, const FeatureMaker& features,
                     const std::vector<float>& odds, const std::vector<float>& chances,
                     std::vector<Example>& examples);

struct Schedule {
  std::int32_t steps;
  float rate;  // of learning, which falls to 0 over the steps
  float pull;  // towards the anchor, as a share of the rate
};

// Adam (Kingma and Ba, 2015), on batches in a fixed random order. `examples` is not empty.
Network trained(const Network& start, const Network& anchor, std::span<const Example> examples,
                Schedule schedule, Pacer pacer);

}  // namespace regionkit::proposals
