#include "regionkit/proposals/search.hpp"

#include "regionkit/proposals/fitted_ranking.hpp"
#include "regionkit/proposals/random_ranking.hpp"

namespace regionkit::proposals {
namespace {

using std::int32_t;

// Visits each tree with its number, and with its nodes' boxes in the photo.
void visit_trees(const Search& search, auto visit) {
  if (search.trees) search.trees->resize(search.strategies.size());
  build_trees(
      search.photo, search.strategies,
      [&](int32_t number, const auto& start, const MergeTree& tree) {
        std::vector<Box<int32_t>> boxes;
        boxes.reserve(tree.regions.size());
        for (const Region& region : tree.regions) {
          boxes.push_back(enlarged(region.box, {start->height, start->width}, search.limits.photo));
        }
        if (search.trees) (*search.trees)[number] = {start, tree.children, boxes};
        visit(number, tree, boxes);
        search.after_tree();
      });
}

}  // namespace

CandidatePool Search::pool() const {
  CandidatePool result(limits);
  visit_trees(*this, [&](int32_t number, const MergeTree& tree, const auto& boxes) {
    result.add(number, tree, boxes);
  });
  return result;
}

Proposals Search::fitted(const Features& coefficients, std::size_t count) const {
  const CandidatePool found = pool();
  return rank_by_features(found, compute_features(found, photo), coefficients, count);
}

Proposals Search::random(std::uint32_t seed, std::size_t count) const {
  std::vector<std::vector<Box<int32_t>>> nodes(strategies.size());
  visit_trees(*this,
              [&](int32_t number, const MergeTree&, const auto& boxes) { nodes[number] = boxes; });
  return rank_randomly(nodes, limits, seed, count);
}

}  // namespace regionkit::proposals
