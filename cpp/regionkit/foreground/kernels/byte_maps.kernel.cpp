#include "regionkit/foreground/kernels/byte_maps.hpp"

#include <bit>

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

// Packs the results of `test(pixel)`, where pixel(0) is a pixel and pixel(1) the next. They are
// vectors, except at the map's end.
template <class Test>
void pack(const std::uint8_t* pixels, std::size_t height, std::size_t width, std::uint64_t* words,
          std::size_t stride, Test test) {
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; x += word_bits) {
      const std::size_t at = y * width + x, left = height * width - at;
      std::uint64_t word = 0;
      if (left > word_bits) {
        word = word_of([&](auto i) {
          return test([&](int next) { return Bytes::load_unaligned(pixels + at + i + next); });
        });
      } else {
        for (std::size_t i = 0; i < left; ++i) {
          const auto pixel = [&](int next) { return pixels[at + smaller(i + next, left - 1)]; };
          word |= std::uint64_t{test(pixel)} << i;
        }
      }
      words[y * stride + x / word_bits] = word;
    }
    words[y * stride + (width - 1) / word_bits] &= low_bits((width - 1) % word_bits + 1);
  }
}

void pack_above(const std::uint8_t* pixels, std::size_t height, std::size_t width,
                std::uint8_t threshold, std::uint64_t* words, std::size_t stride) {
  pack(pixels, height, width, words, stride, [=](auto pixel) { return pixel(0) > threshold; });
}

void pack_changes(const std::uint8_t* pixels, std::size_t height, std::size_t width,
                  std::uint64_t* words, std::size_t stride) {
  pack(pixels, height, width, words, stride, [](auto pixel) { return pixel(0) != pixel(1); });
}

// Flattened, so that no copy of std::popcount is left for the linker to hand to baseline code.
[[gnu::flatten]] std::int64_t count_shared(const std::uint64_t* a, const std::uint64_t* b,
                                           std::size_t words) {
  std::int64_t count = 0;
  for (std::size_t i = 0; i < words; ++i) count += std::popcount(a[i] & b[i]);
  return count;
}

// Four partial histograms, used in turn, so that an increment seldom waits for the one before it.
using Tables = std::uint32_t[4][256];

// A Queue takes blocks of up to 64 pixels, with a bit for the last pixel of each run of equal ones.
// It does so with no branch on the pixels, so that their loads overlap, and counts them later.
#if XSIMD_WITH_AVX512VBMI2

// Keeps each run's value and length.
struct Queue {
  static constexpr std::size_t capacity = 4096;
  std::uint8_t values[capacity + word_bits], lengths[capacity + word_bits];

  std::size_t add(std::size_t size, const std::uint8_t* pixels, std::uint64_t run_ends, Tables&) {
    const Bytes places = xsimd::make_iota_batch_constant<std::uint8_t>();
    const Bytes ends = chosen_bytes(places + 1, run_ends);
    const Bytes starts = chosen_bytes(places, run_ends << 1 | 1);
    Bytes(chosen_bytes(Bytes::load_unaligned(pixels), run_ends)).store_unaligned(values + size);
    (ends - starts).store_unaligned(lengths + size);
    return size + std::popcount(run_ends);
  }

  void count(std::size_t size, Tables& tables) const {
    std::size_t i = 0;
    for (; i + 4 <= size; i += 4) {
      for (std::size_t turn = 0; turn < 4; ++turn)
        tables[turn][values[i + turn]] += lengths[i + turn];
    }
    for (; i < size; ++i) tables[0][values[i]] += lengths[i];
  }
};

#else

// Counts flat blocks at once, as most are, and keeps the others.
struct Queue {
  static constexpr std::size_t capacity = 128;
  struct Block {
    const std::uint8_t* pixels;
    std::uint64_t run_ends;
  } blocks[capacity];

  std::size_t add(std::size_t size, const std::uint8_t* pixels, std::uint64_t run_ends,
                  Tables& tables) {
    const bool is_flat = (run_ends & (run_ends - 1)) == 0;
    const std::size_t turn = reinterpret_cast<std::uintptr_t>(pixels) / word_bits % 4;
    tables[turn][*pixels] += (std::countr_zero(run_ends) + 1) * is_flat;
    blocks[size] = {pixels, run_ends};
    return size + !is_flat;
  }

  void count(std::size_t size, Tables& tables) const {
    for (std::size_t i = 0; i < size; ++i)
      count_block(blocks[i].pixels, blocks[i].run_ends, tables);
  }

  static void count_block(const std::uint8_t* pixels, std::uint64_t run_ends, Tables& tables) {
    constexpr int max_runs = 32;
    if (std::popcount(run_ends) <= max_runs) {
      for (int previous = -1; run_ends; run_ends &= run_ends - 1) {
        const int last = std::countr_zero(run_ends);
        tables[0][pixels[last]] += last - previous;
        previous = last;
      }
      return;
    }
    const std::size_t count = word_bits - std::countl_zero(run_ends);
    std::size_t i = 0;
    for (; i + 4 <= count; i += 4) {
      for (std::size_t turn = 0; turn < 4; ++turn) ++tables[turn][pixels[i + turn]];
    }
    for (; i < count; ++i) ++tables[0][pixels[i]];
  }
};

#endif

ByteCounts histogram(const std::uint8_t* pixels, std::size_t size, const Span* spans,
                     std::size_t span_count) {
  alignas(64) Tables tables = {};
  Queue queue;
  std::size_t waiting = 0;
  for (const Span* span = spans; span != spans + span_count; ++span) {
    std::size_t at = span->begin;
    const std::size_t end = span->end;
    for (; at < end && at + word_bits < size; at += word_bits) {
      const std::uint8_t* block = pixels + at;
      const std::uint64_t last = std::uint64_t{1} << (smaller(word_bits, end - at) - 1);
      const std::uint64_t changes = word_of([&](auto i) {
        return Bytes::load_unaligned(block + i) != Bytes::load_unaligned(block + i + 1);
      });
      waiting = queue.add(waiting, block, (changes & (last - 1)) | last, tables);
      if (waiting >= queue.capacity) queue.count(waiting, tables), waiting = 0;
    }
    for (; at < end; ++at) ++tables[0][pixels[at]];
  }
  queue.count(waiting, tables);
  ByteCounts counts;
  for (std::uint32_t v = 0; v < 256; ++v) {
    const std::uint32_t count = tables[0][v] + tables[1][v] + tables[2][v] + tables[3][v];
    counts.of_value[v] = count;
    counts.pixels += count;
    counts.sum += std::uint64_t{count} * v;
    counts.squares += std::uint64_t{count} * (v * v);
  }
  return counts;
}

}  // namespace

REGIONKIT_PROVIDE(ByteMapKernels, {pack_above, pack_changes, count_shared, histogram})

}  // namespace regionkit::simd
