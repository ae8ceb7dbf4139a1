#include "regionkit/surfaces/distances.hpp"

#include <cmath>

namespace regionkit::surfaces {
namespace {

constexpr std::ptrdiff_t longest_gap = 4;
constexpr std::uint64_t word_ends = ~(~std::uint64_t{0} >> 2 * longest_gap << longest_gap);
constexpr std::size_t most_steps = 32;

// A step within a grid: the words above and below, in both directions, and the gap along x.
struct Probe {
  std::ptrdiff_t diagonal, antidiagonal;
  int gap;
  double distance;
  double weight = 0;  // of the points whose nearest target is this far

  // The points of a word that have a target one such step away. Only those near its ends need the
  // words beside it.
  std::uint64_t hits(const std::uint64_t* word, bool needs_sides) const {
    const auto row = [&](const std::uint64_t* at) {
      return at[diagonal] | at[-diagonal] | at[antidiagonal] | at[-antidiagonal];
    };
    if (!needs_sides) return row(word) << gap | row(word) >> gap;
    const std::uint64_t rows[] = {row(word - 1), row(word), row(word + 1)};
    return bits_before(rows + 1, gap) | bits_after(rows + 1, gap);
  }
};

std::size_t batch_for(Index shape) {
  return std::clamp<std::size_t>(shape[0] * shape[1] * shape[2] / 128, 1 << 16, 1 << 22);
}

}  // namespace

DistanceFinder::DistanceFinder(Index shape, int axes, Spacing spacing, const PatchAreas& areas,
                               Pacer& pacer)
    : axes_(axes), areas_(areas), pacer_(pacer), search_(spacing, batch_for(shape), pacer) {
  const double reach = (longest_gap + 1) * *std::min_element(spacing.end() - axes, spacing.end());
  const auto square = [&](int axis, std::ptrdiff_t gap) {
    return (gap * spacing[axis]) * (gap * spacing[axis]);
  };
  for (std::ptrdiff_t z = 0; z <= (axes > 2 ? longest_gap : 0); ++z) {
    for (std::ptrdiff_t y = 0; y <= (axes > 1 ? longest_gap : 0); ++y) {
      for (std::ptrdiff_t x = 0; x <= longest_gap; ++x) {
        const double distance = std::sqrt(square(0, z) + square(1, y) + square(2, x));
        if (distance <= reach) steps_.push_back({{z, y, x}, distance});
      }
    }
  }
  std::ranges::stable_sort(steps_, {}, &Step::distance);
  steps_.resize(std::min(steps_.size(), most_steps));
}

GridLayout DistanceFinder::layout(const Extent& extent) const {
  Index margin{};
  for (int axis = 3 - axes_; axis < 2; ++axis) {
    // A step that is longer than the extent cannot hit anything, and needs no margin.
    for (const Step& step : steps_) margin[axis] = std::max(margin[axis], step.gap[axis]);
    margin[axis] =
        std::clamp<std::ptrdiff_t>(margin[axis], 1, extent.high[axis] - extent.low[axis] + 1);
  }
  return {extent, margin};
}

Distances DistanceFinder::measure(const Surface& from, const Surface& to, const GridLayout& layout,
                                  double tolerance, Percentiles& percentiles) {
  const Index margin{layout.margin()[0], layout.margin()[1], 1};
  std::vector<Probe> probes;
  for (const auto& [gap, distance] : steps_) {
    if (gap[0] > margin[0] || gap[1] > margin[1]) continue;
    probes.push_back({layout.step(gap[0], gap[1]), layout.step(gap[0], -gap[1]),
                      static_cast<int>(gap[2]), distance});
  }
  Extent targets;
  targets.add(to.strips);

  percentiles.expect(from.size);
  double sum = 0, within = 0, beyond = 0, max = 0;
  const auto add = [&](double distance, double weight) {
    sum += distance * weight;
    within += weight * (distance <= tolerance);
    beyond += weight * (distance > tolerance);
    max = std::max(max, distance);
    percentiles.add(distance, weight);
  };
  Strips far;
  std::vector<double> far_weights;
  const auto search_far = [&] {
    const auto& squares = search_.squares(far, far_weights.size(), to, layout);
    for (std::size_t i = 0; i < squares.size(); ++i) add(std::sqrt(squares[i]), far_weights[i]);
    far.clear();
    far_weights.clear();
  };

  const bool has_patches = !from.patches.empty();
  auto patch = from.patches.begin();
  std::array<double, 64> weights;
  weights.fill(1);
  for (Strip left : from.strips) {
    if (has_patches) for_each_bit(left.bits, [&](int bit) { weights[bit] = areas_[*patch++]; });
    if (targets.is_within(margin, left.place())) {
      const std::uint64_t* word = &to.grid[layout.index(left.place())];
      const bool needs_sides = left.bits & word_ends;
      for (auto probe = probes.begin(); left.bits && probe != probes.end(); ++probe) {
        const std::uint64_t hits = probe->hits(word, needs_sides) & left.bits;
        if (!hits) continue;
        left.bits ^= hits;
        if (has_patches) {
          for_each_bit(hits, [&](int bit) { probe->weight += weights[bit]; });
        } else {
          probe->weight += std::popcount(hits);
        }
      }
    }
    pacer_.did(probes.size());
    if (!left.bits) continue;
    far.push_back(left);
    for_each_bit(left.bits, [&](int bit) { far_weights.push_back(weights[bit]); });
    if (far_weights.size() >= search_.batch()) search_far();
  }
  if (!far.empty()) search_far();
  for (const Probe& probe : probes) {
    if (probe.weight > 0) add(probe.distance, probe.weight);
  }
  // Summed in one way, so that the share within the tolerance is never above 1.
  return {within + beyond, sum, within, max};
}

}  // namespace regionkit::surfaces
