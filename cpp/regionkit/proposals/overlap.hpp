// Best overlap (Uijlings et al., 2013): an object's highest IoU with any of the first n proposals,
// BO(g, n) = max over i < n of IoU(g, p_i). Its mean is ABO; the mean of max(0, 2 BO - 1) is
// average recall (Hosang et al., 2016). Boxes must be valid, and the budgets n must rise.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "regionkit/base/box.hpp"

namespace regionkit::proposals {

using BoxSpan = std::span<const Box<double>>;

// The first box that is NaN, reaches past 2^31 or ends before it starts; -1 if all are valid.
std::int64_t first_invalid(BoxSpan boxes);

// Sums over the objects of many images, with one entry for each budget.
struct OverlapSums {
  OverlapSums(const std::vector<std::int64_t>& rising_budgets, double iou_threshold)
      : budgets(rising_budgets), threshold(iou_threshold) {
    boxes.resize(budgets.size());
    for (auto& of_size : totals) of_size.resize(budgets.size());
  }

  // Adds an image, whose classes count from 0. Returns the sum of its best overlaps.
  double add(BoxSpan ranked, BoxSpan objects, std::span<const std::size_t> classes);

  std::vector<std::int64_t> budgets;
  double threshold;
  std::vector<double> boxes;
  // For small, medium and large objects: their number, those found, best overlap, average recall.
  std::array<std::vector<std::array<double, 4>>, 3> totals;
  std::vector<std::vector<double>> class_overlaps;
  std::vector<std::int64_t> class_sizes;
  std::vector<std::int64_t> closest;  // for each object of the last image, its best proposal's rank
};

}  // namespace regionkit::proposals
