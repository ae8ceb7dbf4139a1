// Finds where anyone's label changes, and counts the votes of one block of pixels.
#pragma once

#include "regionkit/masks/stack.hpp"
#include "regionkit/simd/dispatch.hpp"

namespace regionkit::simd {

// Pixels of one person and one label.
struct PersonCounts {
  std::int64_t drawn;   // to which the person gave the label
  std::int64_t agreed;  // of those, the ones that have it in the merged mask
  std::int64_t unseen;  // that have it in the merged mask, and that the person left void
};

struct VoteTally {
  int void_label;
  PersonCounts* counts;  // (labels, people)
  std::int64_t* merged;  // the merged mask's pixels of each label
  std::uint64_t* bits;   // room for (labels, people)
  std::int64_t tied;
};

struct VoteBlock {
  std::size_t start;
  std::uint64_t counted;  // a bit for each pixel that is in the image
  std::int64_t copies;    // how many blocks like this one it stands for
};

// Writes a block's winners, and how many people voted against each.
template <class Count>
using CountVotes = void (*)(const masks::Stack&, VoteBlock, VoteTally&, std::uint8_t* winners,
                            Count* dissent);

struct VoteKernels {
  // Returns a bit for each block of a tile in which some mask differs from the pixel before, and
  // sets a bit for each such pixel. The image's first pixel counts as one.
  std::uint64_t (*find_changes)(const masks::Stack&, std::size_t start, std::size_t pixels,
                                std::uint64_t* changes);
  CountVotes<std::uint8_t> count_few;  // up to 255 people
  CountVotes<std::uint16_t> count_many;
};

}  // namespace regionkit::simd
