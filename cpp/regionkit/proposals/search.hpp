// Selective search from end to end: builds the strategies' trees in each tile, and ranks their
// boxes.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "regionkit/proposals/proposal.hpp"
#include "regionkit/proposals/strategies.hpp"
#include "regionkit/proposals/training.hpp"

namespace regionkit::proposals {

// A merge tree, in the form that is returned to the caller.
struct KeptTree {
  std::shared_ptr<Segmentation> start;
  std::vector<std::array<std::int32_t, 2>> children;
  std::vector<Box<std::int32_t>> boxes;  // in the photo
};

struct Search {
  ByteView photo;  // RGB; smaller than `limits.photo` if that was shrunk to a working size
  // The fitted ranking picks boxes after each round, from the strategies so far. A mode that adds
  // a round to another therefore starts with all of that one's boxes.
  std::vector<std::vector<Strategy>> rounds;
  BoxLimits limits;
  bool is_tiled;                     // the random ranking never is
  std::vector<KeptTree>* trees;      // receives one per strategy for each tile, unless it is null
  std::function<void()> after_tree;  // may throw to stop the search

  // Finds up to `count` boxes. After each round it has no more than that round's density, for each
  // 512 x 512 pixels searched.
  Proposals fitted(const Network& network, std::span<const std::size_t> densities,
                   std::size_t count) const;
  Proposals random(std::uint32_t seed, std::size_t count) const;
  std::vector<Example> examples(const Network& network, std::span<const Box<double>> objects) const;
};

}  // namespace regionkit::proposals
