#include "regionkit/surfaces/nearest.hpp"

#include <limits>

namespace regionkit::surfaces {
namespace {

// With so few, trying all pairs is quicker than halving again.
constexpr std::size_t few_queries = 32, few_targets = 16;

}  // namespace

simd::Points& PointList::start(std::size_t count) {
  if (count + simd::point_padding > capacity_) {
    capacity_ = count + count / 4 + simd::point_padding;
    storage_.reset(new float[4 * capacity_]);
    for (int column = 0; column < 4; ++column) {
      points_.columns[column] = storage_.get() + column * capacity_;
    }
  }
  points_.count = 0;
  return points_;
}

void PointList::add(const Strip& strip) {
  const Index place = strip.place();
  auto at = static_cast<std::ptrdiff_t>(points_.count);
  for_each_bit(strip.bits, [&](int bit) {
    points_.columns[0][at] = static_cast<float>(place[0]);
    points_.columns[1][at] = static_cast<float>(place[1]);
    points_.columns[2][at] = static_cast<float>(64 * place[2] + bit);
    points_.columns[3][at] = static_cast<float>(at);
    ++at;
  });
  points_.count = at;
}

const simd::Points& PointList::padded() {
  for (float* column : points_.columns) {
    std::fill_n(column + points_.count, simd::point_padding, column[0]);
  }
  return points_;
}

NearestSearch::NearestSearch(Spacing spacing, std::size_t batch, Pacer& pacer)
    : spacing_(spacing), batch_(batch), pacer_(pacer) {
  for (int axis = 0; axis < 3; ++axis) {
    const double ratio = spacing[axis] / spacing[2];
    scale_[axis] = static_cast<float>(ratio * ratio);
  }
}

const std::vector<double>& NearestSearch::squares(const Strips& queries, std::size_t query_count,
                                                  const Strips& targets) {
  squares_.assign(query_count, std::numeric_limits<double>::infinity());
  queries_.start(query_count);
  for (const Strip& strip : queries) queries_.add(strip);
  for (auto next = targets.begin(); next != targets.end();) {
    targets_.start(std::min(batch_ + 64, 64 * targets.size()));
    while (next != targets.end() && targets_.size() < batch_) targets_.add(*next++);
    search(queries_.padded(), targets_.padded(), 0);
  }
  return squares_;
}

void NearestSearch::search(const simd::Points& queries, const simd::Points& targets,
                           std::size_t depth) {
  if (depth == halves_.size()) {
    halves_.emplace_back();
    candidates_.emplace_back();
  }
  pacer_.did(queries.count + targets.count);
  const simd::PointBounds box = kernels_.bounds(queries);
  simd::Points& candidates = candidates_[depth].start(targets.count);
  kernels_.take_candidates(targets, box, scale_, candidates);
  if (queries.count <= few_queries || candidates.count <= few_targets) {
    return kernels_.try_all(queries, candidates, spacing_.data(), squares_.data());
  }

  const auto length = [&](int axis) { return (box.high[axis] - box.low[axis]) * spacing_[axis]; };
  const int axis = std::max({0, 1, 2}, [&](int a, int b) { return length(a) < length(b); });
  for (const bool above : {false, true}) {
    simd::Points& half = halves_[depth].start(queries.count);
    kernels_.take_half(queries, axis, (box.low[axis] + box.high[axis]) / 2, above, half);
    search(half, candidates, depth + 1);
  }
}

}  // namespace regionkit::surfaces
