// Best overlap (Uijlings et al., 2013): an object's highest IoU with any of the first n proposals,
// BO(g, n) = max over i < n of IoU(g, p_i). Boxes must be finite, and the budgets n must rise.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "regionkit/base/box.hpp"

namespace regionkit::proposals {

// One row per object, one column per budget.
std::vector<double> best_overlaps(std::span<const Box<double>> ranked,
                                  std::span<const Box<double>> objects,
                                  std::span<const std::int64_t> budgets);

}  // namespace regionkit::proposals
