// The confusion matrix: how many pixels have each true and each predicted class.
#pragma once

#include <cstdint>

#include "regionkit/semantic/runs.hpp"

namespace regionkit::semantic {

// With C classes the cells are: C x C by (truth, prediction); C for void predictions, by truth;
// and one for void truth.
constexpr std::size_t cell_count(std::size_t classes) { return classes * classes + classes + 1; }

// Adds two label arrays of one size to `cells`. Returns false, part-way, at a value that is neither
// a class nor void. A void value among the classes is void only as truth.
bool count_confusion(Labels pred, Labels truth, Classes classes, std::int64_t* cells);

// Writes four rows of C: each class's intersection, true area, predicted area and union.
void sum_areas(const std::int64_t* cells, std::size_t classes, std::int64_t* areas);

}  // namespace regionkit::semantic
