// A sparse confusion matrix of raw values, for labels that are not yet classes: ids, colours and
// instance numbers. Its few entries can then be looked up in place of the pixels.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "regionkit/png/scanlines.hpp"
#include "regionkit/semantic/runs.hpp"

namespace regionkit::semantic {

struct PairCount {
  std::int64_t pred, truth, pixels;
};

// Each pair of values that occurs in two arrays of one size, once. The order is the same on
// every CPU.
std::vector<PairCount> count_pairs(Labels pred, Labels truth);

// The same for two PNG images of one size and one channel, which are never decoded whole.
struct Scanlines {
  const std::uint8_t* data;
  png::Layout layout;
};
std::vector<PairCount> count_pairs(const Scanlines& pred, const Scanlines& truth);

// Writes codes[i] for each label that equals values[i]. `values` is sorted, and a label that is
// not among them is an std::logic_error.
void relabel(Labels labels, std::span<const std::int64_t> values, const std::uint16_t* codes,
             std::uint16_t* out);

}  // namespace regionkit::semantic
