// The confusion matrix: how many pixels have each true and each predicted class.
#pragma once

#include <cstdint>
#include <vector>

#include "regionkit/semantic/blocks.hpp"

namespace regionkit::semantic {

// With C classes there are C + 3 rows of C cells: the matrix, with a row for each true class; a row
// for void predictions, by truth; a row for void truth, by prediction; and a row whose first cell
// is void on both sides.
constexpr std::size_t cell_count(std::size_t classes) { return (classes + 3) * classes; }

// How one side's values become codes: through `values`, and then through `table`, if there is one.
struct Encoding {
  Classes values;
  const std::uint16_t* table = nullptr;
};

// Adds pairs of label arrays to `cells`; or, if a value is neither a class nor void, adds nothing
// and returns false. A void value among the classes is void only as truth.
bool count_confusion(std::span<const LabelPair> images, Encoding pred, Encoding truth,
                     std::uint16_t classes, std::int64_t* cells);

// Writes four rows of C: each class's intersection, true area, predicted area and union.
void sum_areas(const std::int64_t* cells, std::size_t classes, std::int64_t* areas);

// One side's pixels by value, summed over the other side's values.
struct Marginal {
  std::int64_t of_class_0, of_other_classes, of_void;
};
Marginal marginal(const std::int64_t* cells, std::size_t classes, bool of_truth);

// True if a few cells show that the masks are neither black and white (only 0 and void) nor off by
// one. Otherwise the slower checks in Python must decide.
bool is_ordinary(const std::int64_t* cells, std::size_t classes);

// The IoU of each class that either side has, other than the void one.
std::vector<double> known_ious(const std::int64_t* cells, std::size_t classes,
                               std::int64_t void_value);

}  // namespace regionkit::semantic
