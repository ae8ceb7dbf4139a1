#include "regionkit/proposals/candidates.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "regionkit/proposals/logarithm.hpp"

namespace regionkit::proposals {
namespace {

using std::int32_t;
using std::uint32_t;
using std::uint64_t;

// Quantises a length to 1/16 octave, and a centre to 1/16 of that length. The key is never 0.
uint32_t cell_along(int32_t start, int32_t end) {
  const uint32_t level = std::bit_cast<uint32_t>(static_cast<float>(end - start)) >> 19;
  const float centre = static_cast<float>(start + end) * 8 / std::bit_cast<float>(level << 19);
  return static_cast<uint32_t>(centre) << 9 ^ level;
}

}  // namespace

void CandidatePool::add(int32_t number, const MergeTree& tree,
                        const std::vector<Box<int32_t>>& boxes) {
  const int32_t nodes = std::ssize(tree.regions), leaves = (nodes + 1) / 2;
  const auto vote = [&](int32_t first, int32_t second, const Region& region) {
    const Box<int32_t> box = enclosing(boxes[first], boxes[second]);
    if (!limits.allow(box)) return;
    Candidate& candidate = candidate_near(box);
    const float outline =
        region.outline.strength / (255.0f * (region.outline.length + region.on_image_edge));
    if (outline > candidate.outline) {
      candidate.box = box;
      candidate.source = {number, first, second};
      candidate.outline = outline;
    }
    candidate.votes += 1;
    candidate.fill += approx_log2(region.size / static_cast<float>(region.box.area()));
    candidate.remaining += approx_log2(nodes - std::max({first, second, leaves - 1}));
  };
  for (int32_t leaf = 0; leaf < leaves; ++leaf) vote(leaf, leaf, tree.regions[leaf]);
  for (const auto& [first, second, shared_border] : tree.pairs) {
    vote(first, second, united(tree.regions[first], tree.regions[second], shared_border));
  }
}

CandidatePool::Slot& CandidatePool::slot_of(uint64_t cell) {
  const std::size_t mask = slots_.size() - 1;
  // Fibonacci hashing
  std::size_t at = cell * 0x9e3779b97f4a7c15 >> std::countl_zero<uint64_t>(mask);
  while (slots_[at].cell != cell && slots_[at].cell != 0) at = (at + 1) & mask;
  return slots_[at];
}

Candidate& CandidatePool::candidate_near(const Box<int32_t>& box) {
  if (2 * candidates_.size() >= slots_.size()) {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(4 * slots_.size()))) {
      if (slot.cell) slot_of(slot.cell) = slot;
    }
  }
  const uint64_t cell = uint64_t{cell_along(box.x1, box.x2)} << 32 | cell_along(box.y1, box.y2);
  Slot& slot = slot_of(cell);
  if (!slot.cell) {
    slot = {cell, static_cast<int32_t>(candidates_.size())};
    candidates_.emplace_back();
  }
  return candidates_[slot.candidate];
}

}  // namespace regionkit::proposals
