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

uint64_t cell_of(const Box<int32_t>& box) {
  return uint64_t{cell_along(box.x1, box.x2)} << 32 | cell_along(box.y1, box.y2);
}

}  // namespace

void CandidatePool::add(int32_t number, const MergeTree& tree,
                        const std::vector<Box<int32_t>>& boxes) {
  const int32_t nodes = std::ssize(tree.regions), leaves = (nodes + 1) / 2;
  std::vector<int32_t> parents(nodes, nodes - 1);
  for (int32_t node = leaves; node < nodes; ++node) {
    for (const int32_t child : tree.children[node - leaves]) parents[child] = node;
  }
  const float log_pixels = approx_log2(tree.regions.back().size);
  for (const auto& [first, second, seam, box, index] : ballots_of(tree, boxes, parents)) {
    const bool is_node = parents[first] == parents[second];
    const Region region = first == second ? tree.regions[first]
                                          : united(tree.regions[first], tree.regions[second], seam);
    Candidate& candidate = candidates_[index];
    const float length = region.outline.length + region.on_image_edge;
    const float outline = region.outline.strength / (255 * length);
    const float fill = region.size / static_cast<float>(region.box.area());
    if (outline > candidate.outline) {
      candidate.box = box;
      candidate.source = {number, first, second};
      candidate.outline = outline;
      candidate.fill = fill;
      candidate.raggedness = length / (2 * (region.box.width() + region.box.height()));
      candidate.on_edge = region.on_image_edge / length;
      candidate.seam = seam.mean_strength();
    }
    const float log_size = approx_log2(region.size);
    candidate.votes += 1;
    candidate.outlines += outline;
    candidate.fills += fill;
    candidate.remaining +=
        approx_log2(nodes - std::max({first, second, leaves - 1})) + log_size - log_pixels;
    candidate.resolution += log_size;
    if (is_node) {
      const int32_t node = first == second ? first : parents[first];
      candidate.formed += 1;
      candidate.survival += approx_log2(tree.regions[parents[node]].size) - log_size;
    }
  }
}

std::vector<CandidatePool::Ballot> CandidatePool::ballots_of(const MergeTree& tree,
                                                             const std::vector<Box<int32_t>>& boxes,
                                                             const std::vector<int32_t>& parents) {
  const int32_t leaves = (std::ssize(boxes) + 1) / 2;
  std::vector<Ballot> ballots(leaves + tree.pairs.size());
  std::size_t count = 0;
  const auto consider = [&](int32_t first, int32_t second, const Outline& seam) {
    const Box<int32_t> box = enclosing(boxes[first], boxes[second]);
    // A pair that was never merged says nothing new if its box is that of one part.
    const bool is_new = box.area() > std::max(boxes[first].area(), boxes[second].area());
    ballots[count] = {first, second, seam, box, 0};
    const bool is_node = parents[first] == parents[second], is_allowed = limits_.allow(box);
    count += (is_new | is_node) & is_allowed;
  };
  for (int32_t leaf = 0; leaf < leaves; ++leaf) consider(leaf, leaf, {});
  for (const auto& [first, second, seam] : tree.pairs) consider(first, second, seam);
  ballots.resize(count);

  // In loops of their own, the look-ups can wait for memory side by side.
  std::vector<uint64_t> cells(count);
  std::ranges::transform(ballots, cells.begin(), cell_of, &Ballot::box);
  for (std::size_t i = 0; i < count; ++i) ballots[i].candidate = candidate_in(cells[i]);
  return ballots;
}

CandidatePool::Slot& CandidatePool::slot_of(uint64_t cell) {
  const std::size_t mask = slots_.size() - 1;
  // Fibonacci hashing
  std::size_t at = cell * 0x9e3779b97f4a7c15 >> std::countl_zero<uint64_t>(mask);
  while (slots_[at].cell != cell && slots_[at].cell != 0) at = (at + 1) & mask;
  return slots_[at];
}

int32_t CandidatePool::candidate_in(uint64_t cell) {
  if (2 * candidates_.size() >= slots_.size()) {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.cell) slot_of(slot.cell) = slot;
    }
  }
  Slot& slot = slot_of(cell);
  if (!slot.cell) {
    slot = {cell, static_cast<int32_t>(candidates_.size())};
    candidates_.emplace_back();
  }
  return slot.candidate;
}

}  // namespace regionkit::proposals
