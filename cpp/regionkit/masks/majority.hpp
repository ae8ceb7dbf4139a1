// Gives each pixel the label that most people gave it; of several such, the lowest.
// Void is no vote, and wins only where nobody voted.
#pragma once

#include "regionkit/base/pacer.hpp"
#include "regionkit/masks/scores.hpp"
#include "regionkit/masks/stack.hpp"

namespace regionkit::masks {

// `dissent` counts the votes against each pixel's label, and a Count must hold the number of
// people. Both maps start as zeros, so that the pages of a volume's background are never touched.
template <class Count>
Overlaps majority(const Stack& stack, int void_label, std::uint8_t* merged, Count* dissent,
                  Pacer& pacer);

}  // namespace regionkit::masks
