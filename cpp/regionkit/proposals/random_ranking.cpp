#include "regionkit/proposals/random_ranking.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <set>

namespace regionkit::proposals {

using std::int32_t;

Proposals rank_randomly(const std::vector<std::vector<Box<int32_t>>>& trees,
                        const BoxLimits& limits, std::uint32_t seed, std::size_t count) {
  struct Ranked {
    double rank;
    int32_t tree, node;
  };
  std::vector<Ranked> regions;
  std::mt19937 random(seed);  // the standard fixes its stream, but not that of a distribution
  for (int32_t tree = 0; tree < std::ssize(trees); ++tree) {
    for (int32_t node = 0, nodes = std::ssize(trees[tree]); node < nodes; ++node) {
      const double rank = random() * 0x1p-32 * (nodes - node);
      if (limits.allow(trees[tree][node])) regions.push_back({rank, tree, node});
    }
  }
  std::stable_sort(regions.begin(), regions.end(),
                   [](const Ranked& a, const Ranked& b) { return a.rank < b.rank; });

  Proposals proposals;
  std::set<std::array<int32_t, 4>> seen;
  for (const auto [rank, tree, node] : regions) {
    if (proposals.boxes.size() == count) break;
    const Box<int32_t>& box = trees[tree][node];
    if (seen.insert({box.x1, box.y1, box.x2, box.y2}).second) {
      proposals.append(box, 1 / (1 + rank), {tree, node, node});
    }
  }
  return proposals;
}

}  // namespace regionkit::proposals
