#include "regionkit/proposals/fitted_ranking.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

#include "regionkit/proposals/coverage_index.hpp"
#include "regionkit/proposals/logarithm.hpp"
#include "regionkit/proposals/priority_queue.hpp"

namespace regionkit::proposals {
namespace {

using std::size_t;
using std::uint32_t;
using std::uint64_t;

constexpr size_t considered = 90000;  // less likely candidates would hardly ever be picked
// The numbers of first picks and of likely objects, as multiples of sqrt(candidates).
constexpr double first_picks = 2.5, likely_objects = 32, max_root = 180;
constexpr float overlap_penalty = 10;  // halvings of the odds, per unit of IoU above 1/2

struct Odds {
  float value;
  uint32_t candidate;
};

// Lazy greedy selection (Minoux, 1978): takes up to `count` items, always the most valuable.
// Values never rise, so only the leading item's needs to be computed again.
void take_greedily(size_t items, size_t count, auto value_of, auto take) {
  PriorityQueue queue(items);
  for (size_t item = 0; item < items; ++item) queue.set(item, value_of(item));
  while (count > 0 && !queue.empty()) {
    const std::int32_t item = queue.top();
    const float value = value_of(item);
    queue.set(item, value);
    if (queue.top() != item) continue;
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

CoverageIndex index_of(const std::vector<Odds>& odds, const CandidatePool& pool) {
  std::vector<CoverageIndex::WeightedBox> members;
  for (const Odds entry : odds) {
    members.push_back({pool.candidates()[entry.candidate].box, entry.value});
  }
  return CoverageIndex(members, pool.limits.photo.width);
}

}  // namespace

Proposals rank_by_features(const CandidatePool& pool, const std::vector<Features>& features,
                           const Features& coefficients, size_t count) {
  const std::vector<Candidate>& candidates = pool.candidates();
  std::vector<Odds> odds;
  for (const Features& row : features) {
    const float log_odds = std::inner_product(row.begin(), row.end(), coefficients.begin(), 0.0f);
    odds.push_back({approx_exp2(log_odds), static_cast<uint32_t>(odds.size())});
  }
  odds = highest(std::move(odds), considered);
  count = std::min(count, odds.size());
  const double root = std::min(std::sqrt(odds.size()), max_root);
  const std::vector<Odds> likely = highest(odds, likely_objects * root);
  CoverageIndex all_coverage = index_of(odds, pool), likely_coverage = index_of(likely, pool);

  Proposals proposals;
  std::vector<bool> taken(candidates.size());
  const auto take = [&](uint32_t item, float value) {
    proposals.append(candidates[item].box, value / (1 + value), candidates[item].source);
    all_coverage.add(candidates[item].box);
    taken[item] = true;
  };
  const auto added_recall = [&](size_t i) {
    return 2 * likely_coverage.gain(candidates[likely[i].candidate].box);
  };
  take_greedily(likely.size(), std::min<size_t>(count, first_picks * root), added_recall,
                [&](size_t i, float value) {
                  likely_coverage.add(candidates[likely[i].candidate].box);
                  take(likely[i].candidate, value);
                });
  const auto penalised_odds = [&](size_t i) {
    return taken[odds[i].candidate]
               ? 0
               : odds[i].value * approx_exp2(overlap_penalty * (0.5f - all_coverage.covered(i)));
  };
  take_greedily(odds.size(), count - proposals.boxes.size(), penalised_odds,
                [&](size_t i, float value) { take(odds[i].candidate, value); });
  return proposals;
}

}  // namespace regionkit::proposals
