#include "regionkit/proposals/coverage_index.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <numeric>

namespace regionkit::proposals {
namespace {

using simd::coverage_lanes;
using std::int32_t;
using std::size_t;

size_t round_up(size_t count) {
  return (count + coverage_lanes - 1) / coverage_lanes * coverage_lanes;
}

Box<float> as_floats(const Box<int32_t>& box) {
  return {1.0f * box.x1, 1.0f * box.y1, 1.0f * box.x2, 1.0f * box.y2};
}

// A small object's box is uncertain by a good share of its side, so finding it at all counts for
// more than fitting it closely.
float bonus_of(const Box<int32_t>& box) {
  return std::clamp(5 / std::sqrt(box.area()) - 0.05, 0.0, 0.2);
}

}  // namespace

CoverageIndex::CoverageIndex(const std::vector<WeightedBox>& members, const Box<int32_t>& frame)
    : left_(frame.x1), band_scale_(bands / (2.0 * frame.width() + 1)) {
  // Each area group starts a new SIMD vector, so that no box is counted in two ranges.
  for (const auto& [box, weight] : members) ++starts_[group_of(box)][band_of(box.x1 + box.x2) + 1];
  size_t size = 0;
  for (auto& group : starts_) {
    group.front() = size;
    std::partial_sum(group.begin(), group.end(), group.begin());
    size = round_up(group.back());
  }

  // The columns are aligned, since a load that straddles two cache lines takes twice as long.
  columns_.resize(7 * size + coverage_lanes);
  void* start = columns_.data();
  size_t space = columns_.size() * sizeof(float);
  auto* first = static_cast<float*>(std::align(64, 0, start, space));
  const auto column = [&](int number) { return first + number * size; };
  targets_ = {column(0), column(1), column(2), column(3), column(4), column(5), column(6)};

  auto next = starts_;
  for (const auto& [box, weight] : members) {
    const int32_t place = places_.emplace_back(next[group_of(box)][band_of(box.x1 + box.x2)]++);
    const auto [x1, y1, x2, y2] = as_floats(box);
    int number = 0;
    for (const float value :
         {x1, y1, x2, y2, (x2 - x1) * (y2 - y1), weight / (1 + 2 * bonus_of(box)), 0.5f}) {
      column(number++)[place] = value;
    }
  }
}

float CoverageIndex::gain(const Box<int32_t>& box) const {
  const Ranges ranges = near(box);
  return kernels_.gain(as_floats(box), bonus_of(box), targets_, ranges.data(), ranges.size());
}

void CoverageIndex::add(const Box<int32_t>& box) {
  const Ranges ranges = near(box);
  kernels_.update(as_floats(box), bonus_of(box), targets_, ranges.data(), ranges.size());
}

// The area's logarithm in quarter octaves above 1/2: a float's exponent and two more bits.
size_t CoverageIndex::group_of(const Box<int32_t>& box) {
  return (std::bit_cast<std::uint32_t>(static_cast<float>(box.area())) >> 21) -
         126 * groups_per_octave;
}

CoverageIndex::Ranges CoverageIndex::near(const Box<int32_t>& box) const {
  const size_t left = band_of(2 * box.x1), right = band_of(2 * box.x2) + 1;
  size_t group = group_of(box) - groups_per_octave;
  Ranges ranges;
  for (simd::BoxRange& range : ranges) {
    range = {starts_[group][left] / coverage_lanes * coverage_lanes,
             round_up(starts_[group][right])};
    ++group;
  }
  return ranges;
}

}  // namespace regionkit::proposals
