// What either method finds out about the people.
#pragma once

#include <cstdint>
#include <vector>

namespace regionkit::masks {

// One person's pixels of one label, among those that the person judged.
struct Overlap {
  double drawn;   // that the person gave the label
  double merged;  // that the merged mask gives it
  double agreed;  // that both do
};

struct Scores {
  std::vector<std::uint8_t> labels;  // all that occur, the void one too, in rising order
  std::vector<Overlap> overlaps;     // (labels, people)
  std::int64_t tied = 0;             // pixels
};

}  // namespace regionkit::masks
