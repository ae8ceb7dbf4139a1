// STAPLE (Warfield, Zou and Wells, 2004; for several labels, Rohlfing, Russakoff and Maurer, 2004).
// It estimates in turn how often each person gives each label for each true one, and
//   P(truth | votes) ~ prior(truth) x the product over the people of P(vote | truth).
// The prior, the start and the rule for stopping are ITK's. Void is no vote.
#pragma once

#include "regionkit/masks/patterns.hpp"
#include "regionkit/masks/scores.hpp"

namespace regionkit::masks {

struct Staple {
  Overlaps overlaps;
  std::vector<double> rates;           // (people, label given, true label)
  std::vector<double> posteriors;      // (patterns, labels)
  std::vector<std::uint8_t> winners;   // of each pattern; of equally likely labels, the lowest
  std::vector<std::uint16_t> dissent;  // the votes against each winner
};

Staple staple(const Patterns& patterns, int void_label, Pacer& pacer);

}  // namespace regionkit::masks
