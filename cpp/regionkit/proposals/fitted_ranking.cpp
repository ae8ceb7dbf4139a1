#include "regionkit/proposals/fitted_ranking.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <set>

#include "regionkit/proposals/coverage_index.hpp"
#include "regionkit/proposals/logarithm.hpp"
#include "regionkit/proposals/priority_queue.hpp"

namespace regionkit::proposals {
namespace {

using std::size_t;
using std::uint32_t;
using std::uint64_t;

constexpr size_t considered = 90000;  // less likely candidates would hardly ever be picked
// As shares of the candidates, counting no more than `most_weighed`: how many are picked first,
// and by their fit to how large a sample.
constexpr double first_share = 0.018, sample_share = 0.25;
constexpr size_t most_weighed = 60000;
constexpr float overlap_penalty = 14;  // halvings of the odds, per unit of fit above 1/2

struct Odds {
  float value;
  uint32_t candidate;
};

// Lazy greedy selection (Minoux, 1978): takes up to `count` items, always the most valuable, while
// any has a value. Values never rise, so only the leading item's needs to be computed again.
void take_greedily(size_t items, size_t count, auto value_of, auto take) {
  PriorityQueue queue(items);
  for (size_t item = 0; item < items; ++item) queue.set(item, value_of(item));
  while (count > 0 && !queue.empty()) {
    const std::int32_t item = queue.top();
    const float value = value_of(item);
    queue.set(item, value);
    if (queue.top() != item) continue;
    if (value == 0) return;
    queue.remove(item);
    take(item, value);
    --count;
  }
}

// The `count` highest odds, in the order that they had. The earlier candidate wins a tie.
std::vector<Odds> highest(std::vector<Odds> odds, size_t count) {
  if (count >= odds.size()) return odds;
  const auto key = [](Odds o) {
    return uint64_t{std::bit_cast<uint32_t>(o.value)} << 32 | ~o.candidate;
  };
  std::vector<Odds> sorted = odds;
  std::ranges::nth_element(sorted, sorted.begin() + count, std::greater(), key);
  std::erase_if(odds, [&](Odds o) { return key(o) <= key(sorted[count]); });
  return odds;
}

// About `count` entries that stand for all: the high odds as they are, and a sample of the others.
std::vector<Odds> sampled(const std::vector<Odds>& odds, double count) {
  double total = 0, due = 0;
  for (const Odds entry : odds) total += entry.value;
  const float unit = total / count;
  std::vector<Odds> sample;
  for (const auto [value, candidate] : odds) {
    if (value >= unit) {
      sample.push_back({value, candidate});
    } else if ((due += value) >= unit) {
      due -= unit;
      sample.push_back({unit, candidate});
    }
  }
  return sample;
}

// A small object has few candidates, each with a large part of its odds. This evens that out.
float reach(const Box<std::int32_t>& box) {
  return approx_exp2(0.4f * approx_log2(std::min(box.area() / (64 * 64), 1.0)));
}

CoverageIndex index_of(const std::vector<Odds>& odds, const std::vector<Candidate>& candidates,
                       const Box<std::int32_t>& frame) {
  std::vector<CoverageIndex::WeightedBox> members;
  for (const Odds entry : odds) {
    members.push_back({candidates[entry.candidate].box, entry.value});
  }
  return CoverageIndex(members, frame);
}

}  // namespace

void pick_boxes(const std::vector<Candidate>& candidates, const std::vector<float>& all_odds,
                const Box<std::int32_t>& frame, size_t count, std::vector<Pick>& picks) {
  std::vector<Odds> odds;
  for (const float value : all_odds) odds.push_back({value, static_cast<uint32_t>(odds.size())});
  odds = highest(std::move(odds), considered);
  const double weighed = std::min(odds.size(), most_weighed);
  const double likely_share = 0.07 + 0.2 * weighed / most_weighed;  // a crowd has more objects
  const std::vector<Odds> likely = highest(odds, std::ceil(likely_share * weighed));
  CoverageIndex all_coverage = index_of(odds, candidates, frame);
  CoverageIndex objects = index_of(sampled(odds, sample_share * weighed), candidates, frame);

  std::set<std::array<std::int32_t, 4>> earlier;
  for (const auto& [box, source, value] : picks) {
    all_coverage.add(box), objects.add(box);
    earlier.insert({box.x1, box.y1, box.x2, box.y2});
  }
  std::vector<bool> taken(candidates.size());
  for (size_t i = 0; i < odds.size(); ++i) {
    const auto [x1, y1, x2, y2] = candidates[odds[i].candidate].box;
    taken[odds[i].candidate] = all_coverage.covered(i) >= 1 && earlier.contains({x1, y1, x2, y2});
  }

  const size_t start = picks.size();
  const auto take = [&](uint32_t item, float value) {
    if (picks.size() > start) value = std::min(value, picks.back().value);
    picks.push_back({candidates[item].box, candidates[item].source, value});
    all_coverage.add(candidates[item].box);
    taken[item] = true;
  };
  const auto added_recall = [&](size_t i) {
    return 2 * objects.gain(candidates[likely[i].candidate].box);
  };
  take_greedily(likely.size(), std::min<size_t>(count - picks.size(), first_share * weighed),
                added_recall, [&](size_t i, float value) {
                  objects.add(candidates[likely[i].candidate].box);
                  take(likely[i].candidate, value);
                });

  for (Odds& entry : odds) {
    entry.value *= taken[entry.candidate] ? 0 : reach(candidates[entry.candidate].box);
  }
  const auto penalised_odds = [&](size_t i) {
    return odds[i].value * approx_exp2(overlap_penalty * (0.5f - all_coverage.covered(i)));
  };
  take_greedily(odds.size(), count - picks.size(), penalised_odds,
                [&](size_t i, float value) { take(odds[i].candidate, value); });
}

}  // namespace regionkit::proposals
