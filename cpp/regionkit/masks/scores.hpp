// What either method finds out about the people.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace regionkit::masks {

// One person's pixels of one label, among those that the person judged.
struct Overlap {
  double drawn;   // that the person gave the label
  double merged;  // that the merged mask gives it
  double agreed;  // that both do
};

struct Overlaps {
  std::vector<std::uint8_t> labels;  // all that occur, the void one too, in rising order
  std::vector<Overlap> counted;      // (labels, people)
  std::vector<Overlap> expected;     // the same against probabilities, if the method has them
  std::int64_t tied = 0;             // pixels
};

// IoU, sensitivity and specificity; NaN where there is nothing to count.
struct Scores {
  std::vector<double> by_label;  // (3, people, labels other than void)
  std::vector<double> means;     // (3, people), without the background
};

Scores score_people(const Overlaps& overlaps, int void_label, int background);

}  // namespace regionkit::masks
