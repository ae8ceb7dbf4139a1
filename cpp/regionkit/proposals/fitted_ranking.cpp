#include "regionkit/proposals/fitted_ranking.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>
#include <queue>

#include "regionkit/proposals/cover.hpp"
#include "regionkit/proposals/logarithm.hpp"

namespace regionkit::proposals {
namespace {

using std::size_t;
using std::uint32_t;
using std::uint64_t;

constexpr size_t considered = 90000;  // less likely candidates would hardly ever be picked
// The first two are multiples of the root of the number of candidates.
constexpr double first_picks = 2.5, likely_objects = 32, max_root = 180;
constexpr float overlap_penalty = 10;  // halvings of the odds, per unit of IoU above 1/2

// An item and its value, which is not negative, as one number. The earlier item wins a tie.
struct Entry {
  Entry(float value, uint32_t item)
      : bits(uint64_t{std::bit_cast<uint32_t>(value)} << 32 | ~item) {}

  float value() const { return std::bit_cast<float>(static_cast<uint32_t>(bits >> 32)); }
  uint32_t item() const { return static_cast<uint32_t>(~bits); }
  auto operator<=>(const Entry&) const = default;

  uint64_t bits;
};

// Takes up to `count` items, always the one of the highest value. Values never rise, so only the
// item in the lead needs a fresh one (Minoux, 1978).
void take_greedily(size_t items, size_t count, auto value_of, auto take) {
  std::vector<Entry> entries;
  for (size_t item = 0; item < items; ++item) entries.emplace_back(value_of(item), item);
  std::priority_queue queue(std::less<Entry>(), std::move(entries));
  while (count > 0 && !queue.empty()) {
    const Entry fresh(value_of(queue.top().item()), queue.top().item());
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
std::vector<Entry> highest(std::vector<Entry> entries, size_t count) {
  if (count >= entries.size()) return entries;
  std::vector<Entry> sorted = entries;
  std::nth_element(sorted.begin(), sorted.begin() + count, sorted.end(), std::greater());
  std::erase_if(entries, [&](Entry entry) { return entry <= sorted[count]; });
  return entries;
}

Cover cover_of(const std::vector<Entry>& odds, const CandidatePool& pool) {
  std::vector<Cover::Member> members;
  for (const Entry entry : odds) {
    members.push_back({pool.candidates()[entry.item()].box, entry.value()});
  }
  return Cover(members, pool.limits.photo.width);
}

}  // namespace

Proposals rank_by_features(const CandidatePool& pool, const std::vector<Features>& features,
                           const Features& coefficients, size_t count) {
  const std::vector<Candidate>& candidates = pool.candidates();
  std::vector<Entry> odds;
  for (const Features& row : features) {
    odds.emplace_back(
        rough_exp2(std::inner_product(row.begin(), row.end(), coefficients.begin(), 0.0f)),
        odds.size());
  }
  odds = highest(std::move(odds), considered);
  count = std::min(count, odds.size());
  const double root = std::min(std::sqrt(odds.size()), max_root);
  const std::vector<Entry> likely = highest(odds, likely_objects * root);
  Cover of_all = cover_of(odds, pool), of_likely = cover_of(likely, pool);

  Proposals proposals;
  std::vector<bool> taken(candidates.size());
  const auto take = [&](uint32_t item, float value) {
    proposals.append(candidates[item].box, value / (1 + value), candidates[item].source);
    of_all.add(candidates[item].box);
    taken[item] = true;
  };
  const auto added_recall = [&](size_t i) {
    return 2 * of_likely.gain(candidates[likely[i].item()].box);
  };
  take_greedily(likely.size(), std::min<size_t>(count, first_picks * root), added_recall,
                [&](size_t i, float value) {
                  of_likely.add(candidates[likely[i].item()].box);
                  take(likely[i].item(), value);
                });
  const auto penalised_odds = [&](size_t i) {
    return taken[odds[i].item()]
               ? 0
               : odds[i].value() * rough_exp2(overlap_penalty * (0.5f - of_all.covered(i)));
  };
  take_greedily(odds.size(), count - proposals.boxes.size(), penalised_odds,
                [&](size_t i, float value) { take(odds[i].item(), value); });
  return proposals;
}

}  // namespace regionkit::proposals
