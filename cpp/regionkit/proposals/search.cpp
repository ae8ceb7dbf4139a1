#include "regionkit/proposals/search.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "regionkit/proposals/fitted_ranking.hpp"
#include "regionkit/proposals/pyramid.hpp"
#include "regionkit/proposals/random_ranking.hpp"

namespace regionkit::proposals {
namespace {

using std::int32_t;
using std::size_t;

constexpr double usual_pixels = 512 * 512;

// Builds trees, and numbers them in the order of their tiles, rounds and strategies.
class Forest {
 public:
  explicit Forest(const Search& search) : search_(search) {}

  // Visits each tree of the pixels in a frame, with its number and its nodes' boxes in the photo.
  void grow(ByteView pixels, const Box<int32_t>& frame, const std::vector<Strategy>& strategies,
            auto visit) {
    const int32_t first = std::exchange(size_, size_ + strategies.size());
    if (search_.trees) search_.trees->resize(size_);
    build_trees(pixels, strategies,
                [&](int32_t strategy, const auto& start, const MergeTree& tree) {
                  const Placement place({start->height, start->width}, frame);
                  std::vector<Box<int32_t>> boxes;
                  boxes.reserve(tree.regions.size());
                  for (const Region& region : tree.regions) boxes.push_back(place(region.box));
                  if (search_.trees)
                    (*search_.trees)[first + strategy] = {start, tree.children, boxes};
                  visit(first + strategy, tree, boxes);
                  search_.after_tree();
                });
  }

 private:
  const Search& search_;
  int32_t size_ = 0;
};

// After each round in each tile, visits the tile's own candidates and the maker of their features.
// A visit returns whether the tile needs another round.
void visit_tiles(const Search& search, auto visit) {
  const Pyramid pyramid(search.limits.photo, Shape::of(search.photo), search.is_tiled);
  Forest forest(search);
  std::optional<ByteImage> copy;
  int32_t level = 0;
  for (const Tile& tile : pyramid.tiles()) {
    if (std::exchange(level, tile.level) != tile.level) {
      copy = shrink(search.photo, pyramid.shrink_of(tile));
    }
    const ByteImage pixels = cropped(copy ? *copy : search.photo, tile.crop);
    FeatureMaker features(pixels, tile.frame, search.limits.photo);
    CandidatePool pool(search.limits);
    for (size_t number = 0; number < search.rounds.size(); ++number) {
      const std::vector<Strategy>& round = search.rounds[number];
      forest.grow(pixels, tile.frame, round, [&](const auto&... tree) { pool.add(tree...); });
      features.count_trees(round.size());
      std::vector<Candidate> owned = pool.candidates();
      std::erase_if(owned, [&](const Candidate& c) { return &pyramid.owner(c.box) != &tile; });
      if (!visit(tile, number, owned, features)) break;
    }
  }
}

}  // namespace

Proposals Search::fitted(const Network& network, std::span<const size_t> densities,
                         size_t count) const {
  std::vector<std::vector<Pick>> by_round(rounds.size());
  std::vector<Pick> in_tile;
  visit_tiles(
      *this, [&](const Tile& tile, size_t round, const auto& candidates, const auto& features) {
        if (round == 0) in_tile.clear();
        const size_t start = in_tile.size();
        const size_t quota = densities[round] * std::max(tile.own_pixels / usual_pixels, 1.0);
        pick_boxes(candidates, features.odds(candidates, network), tile.frame,
                   std::min(quota, count), in_tile);
        by_round[round].insert(by_round[round].end(), in_tile.begin() + start, in_tile.end());
        return trees || in_tile.size() < count;
      });
  Proposals proposals;
  for (std::vector<Pick>& picks : by_round) {
    std::ranges::stable_sort(picks, std::greater(), &Pick::value);
    for (const auto& [box, source, value] : picks) {
      if (proposals.boxes.size() < count) proposals.append(box, value / (1 + value), source);
    }
  }
  return proposals;
}

Proposals Search::random(std::uint32_t seed, size_t count) const {
  std::vector<std::vector<Box<int32_t>>> nodes;
  Forest forest(*this);
  for (const auto& round : rounds) {
    nodes.resize(nodes.size() + round.size());
    forest.grow(
        photo, {0, 0, limits.photo.width, limits.photo.height}, round,
        [&](int32_t number, const MergeTree&, const auto& boxes) { nodes[number] = boxes; });
  }
  return rank_randomly(nodes, limits, seed, count);
}

std::vector<Example> Search::examples(const Network& network,
                                      std::span<const Box<double>> objects) const {
  std::vector<Example> result;
  visit_tiles(*this, [&](const Tile& tile, size_t, const auto& candidates, const auto& features) {
    const auto [x1, y1, x2, y2] = tile.frame;
    std::vector<Box<double>> near;
    for (const Box<double>& object : objects) {
      if (iou(object, {1.0 * x1, 1.0 * y1, 1.0 * x2, 1.0 * y2}) > 0) near.push_back(object);
    }
    sample_examples(candidates, features, features.odds(candidates, network),
                    chances_of(candidates, near), result);
    return true;
  });
  return result;
}

}  // namespace regionkit::proposals
