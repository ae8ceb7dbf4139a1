#include "regionkit/masks/majority.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "regionkit/base/buffer.hpp"
#include "regionkit/masks/kernels/votes.hpp"

namespace regionkit::masks {
namespace {

constexpr std::uint64_t whole_block = ~std::uint64_t{0};

template <class Count>
class Ballot {
 public:
  Ballot(const Stack& stack, int void_label, std::uint8_t* merged, Count* dissent)
      : stack_(stack),
        merged_(merged),
        dissent_(dissent),
        counts_((stack.ceiling + 1) * stack.people),
        bits_(byte_values * stack.people),
        tally_{void_label, counts_.data(), totals_.data(), bits_.begin(), 0} {
    if constexpr (sizeof(Count) == 1) {
      count_ = simd::kernels<simd::VoteKernels>().count_few;
    } else {
      count_ = simd::kernels<simd::VoteKernels>().count_many;
    }
  }

  void count_block(std::size_t start) {
    count_(stack_, {start, whole_block, 1}, tally_, merged_ + start, dissent_ + start);
  }

  // Where nobody's label changes, one block stands for all.
  void count_even_stretch(std::size_t start, std::size_t end) {
    if (start == end) return;
    const auto copies = static_cast<std::int64_t>((end - start) / block);
    count_(stack_, {start, whole_block, copies}, tally_, winners_, against_);
    if (winners_[0]) std::fill(merged_ + start, merged_ + end, winners_[0]);
    if (against_[0]) std::fill(dissent_ + start, dissent_ + end, against_[0]);
  }

  // The kernel reads whole blocks, so it gets a padded copy of the last pixels.
  void count_rest(std::size_t start) {
    const std::size_t rest = stack_.pixels - start, people = stack_.people;
    std::vector<std::uint8_t> padded(people * block);
    std::vector<const std::uint8_t*> masks(people);
    for (std::size_t p = 0; p < people; ++p) {
      masks[p] = &padded[p * block];
      std::copy_n(stack_.masks[p] + start, rest, &padded[p * block]);
    }
    const Stack last{masks.data(), people, block, stack_.ceiling};
    count_(last, {0, ~(whole_block << rest), 1}, tally_, winners_, against_);
    std::copy_n(winners_, rest, merged_ + start);
    std::copy_n(against_, rest, dissent_ + start);
  }

  Overlaps overlaps() const {
    Overlaps found{{}, {}, {}, tally_.tied};
    for (int label = 0; label <= stack_.ceiling; ++label) {
      const simd::PersonCounts* first = &counts_[label * stack_.people];
      const simd::PersonCounts* last = first + stack_.people;
      if (std::none_of(first, last, [](const auto& one) { return one.drawn > 0; })) continue;
      found.labels.push_back(static_cast<std::uint8_t>(label));
      for (const auto* one = first; one != last; ++one) {
        found.counted.push_back(
            {double(one->drawn), double(totals_[label] - one->unseen), double(one->agreed)});
      }
    }
    return found;
  }

 private:
  const Stack& stack_;
  std::uint8_t* merged_;
  Count* dissent_;
  std::vector<simd::PersonCounts> counts_;
  std::array<std::int64_t, byte_values> totals_{};
  Buffer<std::uint64_t> bits_;
  simd::VoteTally tally_;
  simd::CountVotes<Count> count_;
  std::uint8_t winners_[block];
  Count against_[block];
};

}  // namespace

template <class Count>
Overlaps majority(const Stack& stack, int void_label, std::uint8_t* merged, Count* dissent,
                  Pacer& pacer) {
  const auto find_changes = simd::kernels<simd::VoteKernels>().find_changes;
  Ballot<Count> ballot(stack, void_label, merged, dissent);
  const std::size_t end = stack.pixels / block * block;
  std::size_t done = 0;
  for (std::size_t start = 0; start < end; start += tile) {
    const std::size_t pixels = std::min(tile, end - start);
    std::uint64_t changes[tile / block];
    for (auto busy = find_changes(stack, start, pixels, changes); busy; busy &= busy - 1) {
      const std::size_t at = start + std::countr_zero(busy) * block;
      ballot.count_even_stretch(done, at);
      ballot.count_block(at);
      done = at + block;
    }
    pacer.did(stack.people * pixels / 16);
  }
  ballot.count_even_stretch(done, end);
  if (end < stack.pixels) ballot.count_rest(end);
  return ballot.overlaps();
}

template Overlaps majority(const Stack&, int, std::uint8_t*, std::uint8_t*, Pacer&);
template Overlaps majority(const Stack&, int, std::uint8_t*, std::uint16_t*, Pacer&);

}  // namespace regionkit::masks
