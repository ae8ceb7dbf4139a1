#include "regionkit/masks/patterns.hpp"

#include <bit>
#include <cstring>
#include <utility>

#include "regionkit/masks/kernels/votes.hpp"

namespace regionkit::masks {
namespace {

// Numbers the patterns in the order in which they are first met.
class PatternTable {
 public:
  PatternTable(const Stack& stack, Patterns& patterns)
      : stack_(stack),
        patterns_(patterns),
        block_(patterns.stride * block),
        words_(patterns.stride / 8) {}

  // Masks often lie a multiple of 4096 bytes apart, and would push each other out of the cache.
  void copy_block(std::size_t start) {
    const std::size_t left = stack_.pixels - start;
    for (std::size_t p = 0; p < stack_.people; ++p) {
      if (left >= block) {
        std::memcpy(&block_[p * block], stack_.masks[p] + start, block);
      } else {
        std::memcpy(&block_[p * block], stack_.masks[p] + start, left);
      }
    }
  }

  // For a pixel of that block.
  std::int64_t number_at(std::size_t pixel) {
    std::uint64_t hash = 0;
    for (std::size_t w = 0; w < words_.size(); ++w) {
      words_[w] = word_at(&block_[8 * w * block + pixel]);
      hash = (std::rotl(hash, 29) ^ words_[w]) * 0x9e3779b97f4a7c15;
    }
    const auto top = static_cast<std::uint32_t>(hash >> 32);
    for (std::size_t at = home(top);; at = (at + 1) & (slots_.size() - 1)) {
      const Slot slot = slots_[at];
      if (slot.number == empty) return add(at, top);
      if (slot.hash == top && is_current(slot.number)) return slot.number;
    }
  }

 private:
  static constexpr std::uint32_t empty = ~std::uint32_t{0};
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number = empty;
  };

  // Eight people's labels, the first in the lowest byte.
  std::uint64_t word_at(const std::uint8_t* first) const {
    static_assert(std::endian::native == std::endian::little);
    std::uint64_t word = 0;
    for (int p = 0; p < 8; ++p) word |= std::uint64_t{first[p * block]} << 8 * p;
    constexpr std::uint64_t ones = 0x0101010101010101, low_bits = 127 * ones;
    return stack_.ceiling == 1 ? (((word & low_bits) + low_bits) | word) >> 7 & ones : word;
  }

  std::size_t home(std::uint32_t hash) const { return std::uint64_t{hash} * slots_.size() >> 32; }

  bool is_current(std::size_t number) const {
    std::uint64_t differences = 0;
    for (std::size_t w = 0; w < words_.size(); ++w) {
      std::uint64_t stored;
      std::memcpy(&stored, patterns_[number] + 8 * w, 8);
      differences |= stored ^ words_[w];
    }
    return !differences;
  }

  std::uint32_t add(std::size_t at, std::uint32_t hash) {
    const auto number = static_cast<std::uint32_t>(patterns_.size());
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(words_.data());
    patterns_.votes.insert(patterns_.votes.end(), bytes, bytes + patterns_.stride);
    patterns_.pixels.push_back(0);
    slots_[at] = {hash, number};
    if (2 * patterns_.size() > slots_.size()) grow();
    return number;
  }

  void grow() {
    for (const Slot slot : std::exchange(slots_, std::vector<Slot>(4 * slots_.size()))) {
      if (slot.number == empty) continue;
      std::size_t at = home(slot.hash);
      while (slots_[at].number != empty) at = (at + 1) & (slots_.size() - 1);
      slots_[at] = slot;
    }
  }

  const Stack& stack_;
  Patterns& patterns_;
  std::vector<std::uint8_t> block_;
  std::vector<std::uint64_t> words_;
  std::vector<Slot> slots_ = std::vector<Slot>(1024);
};

}  // namespace

Patterns find_patterns(const Stack& stack, Pacer& pacer) {
  const auto find_changes = simd::kernels<simd::VoteKernels>().find_changes;
  Patterns found{stack.people, (stack.people + 7) / 8 * 8, {}, {}, {}};
  PatternTable table(stack, found);
  Run run{};
  std::size_t run_start = 0;
  const auto end_run = [&](std::size_t end) {
    run.pixels = static_cast<std::int64_t>(end - std::exchange(run_start, end));
    found.pixels[run.pattern] += static_cast<double>(run.pixels);
    found.runs.push_back(run);
  };
  for (std::size_t start = 0; start < stack.pixels; start += tile) {
    const std::size_t pixels = std::min(tile, stack.pixels - start);
    std::uint64_t changes[tile / block];
    for (auto busy = find_changes(stack, start, pixels, changes); busy; busy &= busy - 1) {
      const std::size_t at = std::countr_zero(busy), first = start + at * block;
      table.copy_block(first);
      for (std::uint64_t bits = changes[at]; bits; bits &= bits - 1) {
        const std::size_t pixel = std::countr_zero(bits);
        if (first + pixel > 0) end_run(first + pixel);
        run.pattern = table.number_at(pixel);
      }
      pacer.did(stack.people * block);
    }
    pacer.did(stack.people * pixels / 16);
  }
  end_run(stack.pixels);
  return found;
}

}  // namespace regionkit::masks
