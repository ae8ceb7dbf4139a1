#include "regionkit/masks/kernels/votes.hpp"

#include <bit>
#include <cstring>

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

using masks::block;
using masks::Stack;
using Bytes = xsimd::batch<std::uint8_t>;
constexpr std::size_t lanes = Bytes::size, parts = block / lanes;

std::uint64_t equal_bits(const std::uint8_t* bytes, std::uint8_t value) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < block; i += lanes) {
    bits |= (Bytes::load_unaligned(bytes + i) == Bytes(value)).mask() << i;
  }
  return bits;
}

// Reading a few masks side by side keeps more loads from memory under way.
template <std::size_t people>
void add_changes(const std::uint8_t* const* masks, std::size_t start, std::size_t first,
                 std::size_t last, std::uint64_t* __restrict changes) {
  const std::uint8_t* rows[people];
  for (std::size_t p = 0; p < people; ++p) rows[p] = masks[p] + start;
  for (std::size_t b = first; b < last; ++b) {
    std::uint64_t same = 0;
    for (std::size_t i = 0; i < block; i += lanes) {
      Bytes any(0);
      for (const std::uint8_t* row : rows) {
        const std::uint8_t* at = row + b * block + i;
        if (i == 0) fetch_ahead(at, 1024);
        any |= Bytes::load_unaligned(at) ^ Bytes::load_unaligned(at - 1);
      }
      same |= (any == Bytes(0)).mask() << i;
    }
    changes[b] |= ~same;
  }
}

// For the image's first and last blocks, around which nothing may be read.
std::uint64_t changes_one_by_one(const Stack& stack, std::size_t start, std::size_t end) {
  std::uint64_t changes = start == 0;
  for (std::size_t p = 0; p < stack.people; ++p) {
    for (std::size_t i = start ? start : 1; i < end; ++i) {
      changes |= std::uint64_t{stack.masks[p][i] != stack.masks[p][i - 1]} << (i - start);
    }
  }
  return changes;
}

std::uint64_t find_changes(const Stack& stack, std::size_t start, std::size_t pixels,
                           std::uint64_t* changes) {
  constexpr std::size_t blocks = masks::tile / block, together = 5;
  constexpr decltype(&add_changes<1>) add[together] = {
      add_changes<1>, add_changes<2>, add_changes<3>, add_changes<4>, add_changes<5>};
  const std::size_t first = start == 0, last = pixels / block;
  std::memset(changes, 0, blocks * sizeof *changes);
  for (std::size_t p = 0; p < stack.people; p += together) {
    const std::size_t left = stack.people - p;
    add[(left < together ? left : together) - 1](stack.masks + p, start, first, last, changes);
  }
  if (first && last) changes[0] = changes_one_by_one(stack, 0, block);
  if (pixels % block)
    changes[last] = changes_one_by_one(stack, start + last * block, start + pixels);

  using Words = xsimd::batch<std::uint64_t>;
  std::uint64_t even = 0;
  for (std::size_t b = 0; b < blocks; b += Words::size) {
    even |= (Words::load_unaligned(changes + b) == Words(0)).mask() << b;
  }
  return ~even;
}

// Finds who gave `label` to each pixel of a block, as bits for each person and as a count.
template <class Count>
void find_votes(const Stack& stack, std::size_t start, std::uint8_t label,
                std::uint64_t* __restrict bits, Count* __restrict votes) {
  const Bytes wanted(label), ceiling(stack.ceiling);
  const std::uint8_t* const* masks = stack.masks;
  std::memset(votes, 0, block * sizeof(Count));
  for (std::size_t p = 0; p < stack.people;) {
    const std::size_t end = p + 255 < stack.people ? p + 255 : stack.people;  // a byte holds these
    Bytes sums[parts];
    for (Bytes& sum : sums) sum = Bytes(0);
    for (; p < end; ++p) {
      std::uint64_t found = 0;
      for (std::size_t i = 0; i < parts; ++i) {
        const auto same =
            min(Bytes::load_unaligned(masks[p] + start + i * lanes), ceiling) == wanted;
        sums[i] = xsimd::incr_if(sums[i], same);
        found |= same.mask() << i * lanes;
      }
      bits[p] = found;
    }
    std::uint8_t bytes[block];
    for (std::size_t i = 0; i < parts; ++i) sums[i].store_unaligned(bytes + i * lanes);
    for (std::size_t i = 0; i < block; ++i) votes[i] += bytes[i];
  }
}

template <class Count>
void count_votes(const Stack& stack, VoteBlock at, VoteTally& tally, std::uint8_t* winners,
                 Count* dissent) {
  const std::size_t people = stack.people;
  std::uint8_t labels[masks::byte_values], best[block], is_tied[block] = {};
  Count most[block] = {}, judged[block] = {}, votes[block];
  std::memset(best, tally.void_label, block);
  std::size_t label_count = 0;
  const std::uint64_t* void_bits = nullptr;

  // Each turn takes the first vote that no label so far accounts for.
  std::size_t person = 0;
  for (std::uint64_t left = at.counted; left && label_count < masks::byte_values;) {
    const std::uint8_t stored = stack.masks[person][at.start + std::countr_zero(left)];
    const std::uint8_t label = stored < stack.ceiling ? stored : stack.ceiling;
    std::uint64_t* bits = tally.bits + label_count * people;
    labels[label_count++] = label;
    find_votes(stack, at.start, label, bits, votes);
    if (label == tally.void_label) {
      void_bits = bits;
    } else {
      for (std::size_t i = 0; i < block; ++i) {
        const bool is_level = (votes[i] == most[i]) & (votes[i] > 0), leads = votes[i] > most[i];
        best[i] = leads | (is_level & (label < best[i])) ? label : best[i];
        is_tied[i] = is_level | (is_tied[i] & !leads);
        most[i] = leads ? votes[i] : most[i];
        judged[i] += votes[i];
      }
    }
    Count lowest = judged[0];
    for (std::size_t i = 0; i < block; ++i) lowest = judged[i] < lowest ? judged[i] : lowest;
    if (lowest == people) break;
    for (left &= ~bits[person]; !left && ++person < people;) {
      left = at.counted;
      for (std::size_t k = 0; k < label_count; ++k) left &= ~tally.bits[k * people + person];
    }
  }

  for (std::size_t i = 0; i < block; ++i) judged[i] -= most[i];
  std::memcpy(dissent, judged, sizeof judged);
  std::memcpy(winners, best, block);
  tally.tied += at.copies * std::popcount(equal_bits(is_tied, 1) & at.counted);
  for (std::size_t k = 0; k < label_count; ++k) {
    const std::uint64_t won = equal_bits(best, labels[k]) & at.counted;
    const std::uint64_t* bits = tally.bits + k * people;
    PersonCounts* counts = tally.counts + labels[k] * people;
    tally.merged[labels[k]] += at.copies * std::popcount(won);
    for (std::size_t p = 0; p < people; ++p) {
      const std::uint64_t drawn = bits[p] & at.counted;
      counts[p].drawn += at.copies * std::popcount(drawn);
      counts[p].agreed += at.copies * std::popcount(drawn & won);
    }
    for (std::size_t p = 0; void_bits && p < people; ++p) {
      counts[p].unseen += at.copies * std::popcount(void_bits[p] & won);
    }
  }
}

}  // namespace

REGIONKIT_PROVIDE(VoteKernels,
                  {find_changes, count_votes<std::uint8_t>, count_votes<std::uint16_t>})

}  // namespace regionkit::simd
