// Turns each group into one box, edge by edge.
#pragma once

#include <span>
#include <vector>

#include "regionkit/consensus/annotator_model.hpp"
#include "regionkit/consensus/grouping.hpp"

namespace regionkit::consensus {

enum class Fusion { mean, median, weighted };

std::vector<Box<double>> mean_boxes(const Lists<Annotation>& votes);

std::vector<Box<double>> median_boxes(const Lists<Annotation>& votes);

// The interpolated median of edges less their biases, weighted by 1 / variance. A box never reaches
// past all that was drawn on its image, so it stays inside the picture if they do.
std::vector<Box<double>> weighted_boxes(const Groups& groups, std::span<const Box<double>> means,
                                        std::span<const AnnotatorModel> models, Pacer& pacer);

}  // namespace regionkit::consensus
