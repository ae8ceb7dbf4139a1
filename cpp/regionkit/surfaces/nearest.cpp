#include "regionkit/surfaces/nearest.hpp"

#include <limits>

namespace regionkit::surfaces {
namespace {

// With so few, trying all pairs is quicker than halving again.
constexpr std::size_t few_queries = 8, few_targets = 16, few_pairs = 2000;

// The voxels before and after those of a word, along each axis.
struct Neighbours {
  std::uint64_t of[6];

  Neighbours(const std::uint64_t* word, const GridLayout& layout)
      : of{word[layout.step(-1, 0)], word[layout.step(1, 0)], word[layout.step(0, -1)],
           word[layout.step(0, 1)],  bits_before(word),       bits_after(word)} {}
};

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
                                                  const Surface& targets,
                                                  const GridLayout& layout) {
  squares_.assign(query_count, std::numeric_limits<double>::infinity());
  queries_.start(query_count);
  for (const Strip& strip : queries) queries_.add(strip, [&](int) { return queries_.size(); });
  const std::size_t room = std::min(batch_ + 64, targets.size);
  for (auto next = targets.strips.begin(); next != targets.strips.end();) {
    const simd::Points& points = targets_.start(room);
    for (; next != targets.strips.end() && points.count < batch_; ++next) {
      const Neighbours neighbours(&targets.grid[layout.index(next->place())], layout);
      targets_.add(*next, [&](int bit) { return gather_bit(neighbours.of, bit); });
    }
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
  if (candidates.count == 0) return;  // all are hidden by targets of another batch
  if (queries.count <= few_queries || candidates.count <= few_targets ||
      queries.count * candidates.count <= few_pairs) {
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
