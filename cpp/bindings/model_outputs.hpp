// Reads a list of boxes, of scores and of labels for each model. A call has only a few boxes, and
// converting them in Python would take longer than merging them.
#pragma once

#include <vector>

#include "bindings/bindings.hpp"
#include "regionkit/consensus/detection.hpp"

namespace regionkit::bindings {

// Rows are counted through all models. Every number is finite.
std::vector<consensus::Detection> read_detections(const py::sequence& boxes,
                                                  const py::sequence& scores,
                                                  const py::sequence& labels);

// One for each model, none negative and not all zero. None stands for ones.
std::vector<double> read_weights(const py::object& weights, std::size_t models);

}  // namespace regionkit::bindings
