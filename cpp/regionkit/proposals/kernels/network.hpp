// A neural network with one hidden layer of rectified units, which turns a candidate's features
// into its log2 odds of being an object. Every sum has a fixed order, so all targets agree.
#pragma once

#include <cstddef>

#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

constexpr std::size_t network_inputs = 47, network_units = 32;

// Laid out as a table with a column for each unit. The first input is always 1.
struct Network {
  float hidden[network_inputs][network_units];
  float output[network_units];
};

struct NetworkKernels {
  // Scores `count` rows of inputs.
  void (*predict)(const Network& network, const float* inputs, std::size_t count, float* scores);
  // Adds `error` times the gradient of one row's score.
  void (*add_gradient)(const Network& network, const float* inputs, float error, Network& sum);
};

}  // namespace regionkit::simd
