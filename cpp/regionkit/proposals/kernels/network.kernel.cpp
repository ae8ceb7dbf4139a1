#include "regionkit/proposals/kernels/network.hpp"

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

using Floats = xsimd::batch<float>;
using std::size_t;

constexpr size_t lanes = Floats::size, batches = network_units / lanes;

Floats load(const float* values, size_t batch) {
  return Floats::load_unaligned(values + batch * lanes);
}

void add_to(float* values, size_t batch, Floats added) {
  (load(values, batch) + added).store_unaligned(values + batch * lanes);
}

// Several rows at once keep the adders busy.
template <size_t rows>
void activate(const Network& network, const float* inputs, Floats (&units)[rows][batches]) {
  for (size_t i = 0; i < network_inputs; ++i) {
    for (size_t row = 0; row < rows; ++row) {
      for (size_t b = 0; b < batches; ++b) {
        units[row][b] += load(network.hidden[i], b) * inputs[row * network_inputs + i];
      }
    }
  }
  for (auto& row : units) {
    for (Floats& unit : row) unit = max(unit, Floats(0));
  }
}

template <size_t rows>
void predict_rows(const Network& network, const float* inputs, float* scores) {
  Floats units[rows][batches] = {};
  activate(network, inputs, units);
  for (size_t row = 0; row < rows; ++row) {
    float parts[network_units], quarters[4] = {};
    for (size_t b = 0; b < batches; ++b) {
      (units[row][b] * load(network.output, b)).store_unaligned(parts + b * lanes);
    }
    for (size_t unit = 0; unit < network_units; unit += 4) {
      for (size_t i = 0; i < 4; ++i) quarters[i] += parts[unit + i];
    }
    scores[row] = (quarters[0] + quarters[1]) + (quarters[2] + quarters[3]);
  }
}

[[gnu::flatten]] void predict(const Network& network, const float* inputs, size_t count,
                              float* scores) {
  constexpr size_t rows = (batches + 7) / batches;
  size_t at = 0;
  for (; at + rows <= count; at += rows) {
    predict_rows<rows>(network, inputs + at * network_inputs, scores + at);
  }
  for (; at < count; ++at) predict_rows<1>(network, inputs + at * network_inputs, scores + at);
}

[[gnu::flatten]] void add_gradient(const Network& network, const float* inputs, float error,
                                   Network& sum) {
  Floats units[1][batches] = {};
  activate(network, inputs, units);
  for (size_t b = 0; b < batches; ++b) {
    add_to(sum.output, b, units[0][b] * error);
    const Floats slope =
        select(units[0][b] > Floats(0), load(network.output, b) * error, Floats(0));
    for (size_t i = 0; i < network_inputs; ++i) add_to(sum.hidden[i], b, slope * inputs[i]);
  }
}

}  // namespace

REGIONKIT_PROVIDE(NetworkKernels, {predict, add_gradient})

}  // namespace regionkit::simd
