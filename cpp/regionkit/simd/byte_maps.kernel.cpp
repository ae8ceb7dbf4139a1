#include "regionkit/simd/byte_maps.hpp"

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

using Bytes = xsimd::batch<std::uint8_t>;
constexpr std::size_t word_bits = 64;

std::size_t smaller(std::size_t a, std::size_t b) { return a < b ? a : b; }

// A word whose lowest `count` bits are set, for a count from 1 to 64.
std::uint64_t low_bits(std::size_t count) { return ~std::uint64_t{0} >> (word_bits - count); }

// One bit for each of 64 pixels, from a test on the vector of pixels at an offset.
template <class Test>
std::uint64_t word_of(Test test) {
  std::uint64_t word = 0;
  for (std::size_t i = 0; i < word_bits; i += Bytes::size) word |= test(i).mask() << i;
  return word;
}

void pack_above(const std::uint8_t* pixels, std::size_t height, std::size_t width,
                std::uint8_t threshold, std::uint64_t* words, std::size_t stride) {
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; x += word_bits) {
      const std::size_t at = y * width + x, count = smaller(word_bits, width - x);
      std::uint64_t word = 0;
      if (at + word_bits <= height * width) {
        word = word_of([&](auto i) { return Bytes::load_unaligned(pixels + at + i) > threshold; });
      } else {
        for (std::size_t i = 0; i < count; ++i) {
          word |= std::uint64_t{pixels[at + i] > threshold} << i;
        }
      }
      words[y * stride + x / word_bits] = word & low_bits(count);
    }
  }
}

// Up to 64 pixels, and a bit for the last pixel of each run of equal ones.
struct Block {
  const std::uint8_t* pixels;
  std::uint64_t run_ends;
};

// Pixels take turns at these, so that an increment seldom waits for the one before it.
using Tables = std::uint32_t[4][256];

void count_block(Block block, Tables& tables) {
  constexpr int most_runs = 32;
  auto [pixels, run_ends] = block;
  if (__builtin_popcountll(run_ends) <= most_runs) {
    for (int previous = -1; run_ends; run_ends &= run_ends - 1) {
      const int last = __builtin_ctzll(run_ends);
      tables[0][pixels[last]] += last - previous;
      previous = last;
    }
    return;
  }
  const std::size_t count = word_bits - __builtin_clzll(run_ends);
  std::size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    for (std::size_t turn = 0; turn < 4; ++turn) ++tables[turn][pixels[i + turn]];
  }
  for (; i < count; ++i) ++tables[0][pixels[i]];
}

// Predictions are mostly flat. A first sweep counts the flat blocks and sets the others aside,
// with no branch on the pixels, so that its loads overlap.
void histogram(const std::uint8_t* pixels, std::size_t size, const Span* spans,
               std::size_t span_count, ByteCounts& counts) {
  constexpr std::size_t batch = 128;
  Tables tables = {};
  Block uneven[batch];
  std::size_t waiting = 0;
  const auto count_waiting = [&] {
    for (std::size_t i = 0; i < waiting; ++i) count_block(uneven[i], tables);
    waiting = 0;
  };
  for (const Span* span = spans; span != spans + span_count; ++span) {
    std::size_t at = span->begin;
    const std::size_t end = span->end;
    for (; at < end && at + word_bits < size; at += word_bits) {
      const std::uint8_t* block = pixels + at;
      const std::size_t count = smaller(word_bits, end - at);
      const std::uint64_t last = std::uint64_t{1} << (count - 1);
      const std::uint64_t changes =
          (last - 1) & word_of([&](auto i) {
            return Bytes::load_unaligned(block + i) != Bytes::load_unaligned(block + i + 1);
          });
      const bool is_flat = changes == 0;
      tables[at / word_bits % 4][*block] += count * is_flat;
      uneven[waiting] = {block, changes | last};
      waiting += !is_flat;
      if (waiting == batch) count_waiting();
    }
    for (; at < end; ++at) ++tables[0][pixels[at]];
  }
  count_waiting();
  std::uint64_t total = 0, sum = 0, squares = 0;
  for (std::uint32_t v = 0; v < 256; ++v) {
    const std::uint32_t count = tables[0][v] + tables[1][v] + tables[2][v] + tables[3][v];
    counts.of_value[v] = count;
    total += count;
    sum += std::uint64_t{count} * v;
    squares += std::uint64_t{count} * (v * v);
  }
  counts.pixels = total;
  counts.sum = sum;
  counts.squares = squares;
}

}  // namespace

REGIONKIT_PROVIDE(ByteMapKernels, {pack_above, histogram})

}  // namespace regionkit::simd
