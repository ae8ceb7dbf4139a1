#include "regionkit/proposals/fitted_ranking.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>
#include <queue>

#include "regionkit/proposals/coverage_index.hpp"
#include "regionkit/proposals/logarithm.hpp"

namespace regionkit::proposals {
namespace {

using std::size_t;
using std::uint32_t;
using std::uint64_t;

constexpr size_t considered = 90000;  // less likely candidates would hardly ever be picked
// The numbers of first picks and of likely objects, as multiples of sqrt(candidates).
constexpr double first_picks = 2.5, likely_objects = 32, max_root = 180;
constexpr float overlap_penalty = 10;  // halvings of the odds, per unit of IoU above 1/2

// An item and a value that is not negative, packed to sort by value. The earlier item wins a tie.
struct ScoredItem {
  ScoredItem(float value, uint32_t item)
      : bits(uint64_t{std::bit_cast<uint32_t>(value)} << 32 | ~item) {}

  float value() const { return std::bit_cast<float>(static_cast<uint32_t>(bits >> 32)); }
  uint32_t item() const { return static_cast<uint32_t>(~bits); }
  auto operator<=>(const ScoredItem&) const = default;

  uint64_t bits;
};

// Lazy greedy selection (Minoux, 1978): takes up to `count` items, always that of the highest
// value. Values never rise, so only the leading item's needs to be computed again.
void take_greedily(size_t items, size_t count, auto value_of, auto take) {
  std::vector<ScoredItem> entries;
  for (size_t item = 0; item < items; ++item) entries.emplace_back(value_of(item), item);
  std::priority_queue queue(std::less<ScoredItem>(), std::move(entries));
  while (count > 0 && !queue.empty()) {
    const ScoredItem fresh(value_of(queue.top().item()), queue.top().item());
    queue.pop();
    if (!queue.empty() && fresh < queue.top()) {
      queue.push(fresh);
    } else {
      take(fresh.item(), fresh.value());
      --count;
    }
  }
}

// The highest entries, in the order that they had.
std::vector<ScoredItem> highest(std::vector<ScoredItem> entries, size_t count) {
  if (count >= entries.size()) return entries;
  std::vector<ScoredItem> sorted = entries;
  std::nth_element(sorted.begin(), sorted.begin() + count, sorted.end(), std::greater());
  std::erase_if(entries, [&](ScoredItem entry) { return entry <= sorted[count]; });
  return entries;
}

CoverageIndex index_of(const std::vector<ScoredItem>& odds, const CandidatePool& pool) {
  std::vector<CoverageIndex::WeightedBox> members;
  for (const ScoredItem entry : odds) {
    members.push_back({pool.candidates()[entry.item()].box, entry.value()});
  }
  return CoverageIndex(members, pool.limits.photo.width);
}

}  // namespace

Proposals rank_by_features(const CandidatePool& pool, const std::vector<Features>& features,
                           const Features& coefficients, size_t count) {
  const std::vector<Candidate>& candidates = pool.candidates();
  std::vector<ScoredItem> odds;
  for (const Features& row : features) {
    odds.emplace_back(
        approx_exp2(std::inner_product(row.begin(), row.end(), coefficients.begin(), 0.0f)),
        odds.size());
  }
  odds = highest(std::move(odds), considered);
  count = std::min(count, odds.size());
  const double root = std::min(std::sqrt(odds.size()), max_root);
  const std::vector<ScoredItem> likely = highest(odds, likely_objects * root);
  CoverageIndex all_coverage = index_of(odds, pool), likely_coverage = index_of(likely, pool);

  Proposals proposals;
  std::vector<bool> taken(candidates.size());
  const auto take = [&](uint32_t item, float value) {
    proposals.append(candidates[item].box, value / (1 + value), candidates[item].source);
    all_coverage.add(candidates[item].box);
    taken[item] = true;
  };
  const auto added_recall = [&](size_t i) {
    return 2 * likely_coverage.gain(candidates[likely[i].item()].box);
  };
  take_greedily(likely.size(), std::min<size_t>(count, first_picks * root), added_recall,
                [&](size_t i, float value) {
                  likely_coverage.add(candidates[likely[i].item()].box);
                  take(likely[i].item(), value);
                });
  const auto penalised_odds = [&](size_t i) {
    return taken[odds[i].item()]
               ? 0
               : odds[i].value() * approx_exp2(overlap_penalty * (0.5f - all_coverage.covered(i)));
  };
  take_greedily(odds.size(), count - proposals.boxes.size(), penalised_odds,
                [&](size_t i, float value) { take(odds[i].item(), value); });
  return proposals;
}

}  // namespace regionkit::proposals
