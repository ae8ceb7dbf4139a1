// Learns how each person draws, without any truth. In units of the object's size,
//   drawn edge = true edge + bias[person][edge] + sqrt(variance[person][edge]) x Student-t noise,
// fitted by a few rounds of expectation-maximisation (Lange, Little and Taylor, 1989).
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "regionkit/base/pacer.hpp"
#include "regionkit/consensus/edges.hpp"

namespace regionkit::consensus {

struct AnnotatorModel {
  Edges bias;
  Edges weight;              // 1 / variance
  std::int32_t comparisons;  // boxes that could be compared with someone else's

  float variance() const { return mean_of(1 / weight); }
};

// `means` holds each group's mean box.
std::vector<AnnotatorModel> fit_annotators(const Lists<Annotation>& votes,
                                           std::span<const Box<double>> means,
                                           std::int32_t person_count, Pacer& pacer);

}  // namespace regionkit::consensus
