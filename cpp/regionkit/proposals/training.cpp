#include "regionkit/proposals/training.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "regionkit/proposals/logarithm.hpp"

namespace regionkit::proposals {
namespace {

using std::size_t;

constexpr size_t batch = 256;
constexpr float samples_per_object = 40, least_sampled = 0.01f;
constexpr float unmatched = 0.05f;  // leaves little chance to share if no candidate is close

using Flat = std::array<float, sizeof(Network) / sizeof(float)>;

float chance_from(float odds) { return odds / (1 + odds); }

Flat gradient_of(const Network& network, std::span<const Example> examples,
                 std::mt19937_64& random) {
  const auto& kernels = simd::kernels<simd::NetworkKernels>();
  std::array<const Example*, batch> chosen;
  std::array<Features, batch> rows;
  for (size_t i = 0; i < batch; ++i) {
    chosen[i] = &examples[random() % examples.size()];
    rows[i] = chosen[i]->features;
  }
  std::array<float, batch> scores;
  kernels.predict(network, rows.front().data(), batch, scores.data());
  Network sum{};
  for (size_t i = 0; i < batch; ++i) {
    const float error = chance_from(approx_exp2(scores[i])) - chosen[i]->chance;
    kernels.add_gradient(network, rows[i].data(), error * chosen[i]->weight, sum);
  }
  return std::bit_cast<Flat>(sum);
}

}  // namespace

std::vector<float> chances_of(const std::vector<Candidate>& candidates,
                              std::span<const Box<double>> objects) {
  std::vector<float> chances(candidates.size());
  for (const Box<double>& object : objects) {
    std::vector<std::pair<size_t, float>> close;
    float total = unmatched;
    for (size_t i = 0; i < candidates.size(); ++i) {
      const auto [x1, y1, x2, y2] = candidates[i].box;
      const float lead = 2 * iou(object, {1.0 * x1, 1.0 * y1, 1.0 * x2, 1.0 * y2}) - 1;
      if (lead > 0) total += close.emplace_back(i, lead * lead * lead * lead).second;
    }
    for (const auto& [i, share] : close) chances[i] = std::min(chances[i] + share / total, 1.0f);
  }
  return chances;
}

void sample_examples(const std::vector<Candidate>& candidates, const FeatureMaker& features,
                     const std::vector<float>& odds, const std::vector<float>& chances,
                     std::vector<Example>& examples) {
  float due = 1;
  for (size_t i = 0; i < candidates.size(); ++i) {
    const float share =
        std::clamp(samples_per_object * (chances[i] + chance_from(odds[i])), least_sampled, 1.0f);
    if ((due += share) < 1) continue;
    due -= 1;
    examples.push_back({features.of(candidates[i]), chances[i], 1 / share});
  }
}

Network trained(const Network& start, const Network& anchor, std::span<const Example> examples,
                Schedule schedule, Pacer pacer) {
  const auto anchors = std::bit_cast<Flat>(anchor);
  Flat weights = std::bit_cast<Flat>(start), mean{}, square{};
  std::mt19937_64 random;
  float warmth = 0;  // how much of `square`'s running mean has been filled
  for (std::int32_t step = 0; step < schedule.steps; ++step) {
    const Flat gradient = gradient_of(std::bit_cast<Network>(weights), examples, random);
    const float rate = schedule.rate * (schedule.steps - step) / schedule.steps;
    warmth += 0.002f * (1 - warmth);
    for (size_t i = 0; i < weights.size(); ++i) {
      // The offsets keep an idle unit's means from fading into subnormal numbers, which are slow.
      mean[i] += 0.1f * (gradient[i] + 1e-20f - mean[i]);
      square[i] += 0.002f * (gradient[i] * gradient[i] + 1e-10f - square[i]);
      const float pull = schedule.pull * (weights[i] - anchors[i]);
      weights[i] -= rate * (mean[i] / std::sqrt(square[i] / warmth) + pull);
    }
    pacer.did(100 * batch);
  }
  return std::bit_cast<Network>(weights);
}

}  // namespace regionkit::proposals
