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

// A map is binary if no value is above 1, either as it is or once 1 is added and 255 wraps.
struct BinaryCheck {
  std::uint8_t seen = 0, seen_plus_one = 0;

  void add(std::uint8_t value) {
    seen |= value;
    seen_plus_one |= static_cast<std::uint8_t>(value + 1);
  }
  bool holds() const { return seen <= 1 || seen_plus_one <= 1; }
};

// Counts and checks one map a vector at a time, for at most 255 vectors.
struct Lanes {
  Bytes count{0}, seen{0}, seen_plus_one{0};

  Bytes add(Bytes values) {
    const Bytes is_set = xsimd::min(values, Bytes(1));
    count += is_set;
    seen |= values;
    seen_plus_one |= values + Bytes(1);
    return is_set;
  }
  void report(BinaryCheck& check) const {
    if (xsimd::any(seen > Bytes(1))) check.seen = 255;
    if (xsimd::any(seen_plus_one > Bytes(1))) check.seen_plus_one = 255;
  }
};

std::uint64_t total(Bytes counts) {
  const auto pairs = xsimd::bitwise_cast<std::uint16_t>(counts);
  return xsimd::reduce_add((pairs & decltype(pairs)(255)) + (pairs >> 8));
}

Overlap count_overlap(const std::uint8_t* pred, const std::uint8_t* truth, std::size_t size) {
  Overlap overlap{};
  BinaryCheck pred_check, truth_check;
  const std::size_t whole = size - size % Bytes::size;
  std::size_t at = 0;
  while (at < whole) {
    Lanes in_pred, in_truth;
    Bytes in_both(0);
    for (const auto end = smaller(whole, at + 255 * Bytes::size); at < end; at += Bytes::size) {
      in_both += in_pred.add(Bytes::load_unaligned(pred + at)) &
                 in_truth.add(Bytes::load_unaligned(truth + at));
    }
    overlap.pred += total(in_pred.count);
    overlap.truth += total(in_truth.count);
    overlap.both += total(in_both);
    in_pred.report(pred_check);
    in_truth.report(truth_check);
  }
  for (; at < size; ++at) {
    overlap.pred += pred[at] != 0;
    overlap.truth += truth[at] != 0;
    overlap.both += (pred[at] != 0) & (truth[at] != 0);
    pred_check.add(pred[at]);
    truth_check.add(truth[at]);
  }
  overlap.pred_is_binary = pred_check.holds();
  overlap.truth_is_binary = truth_check.holds();
  return overlap;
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

// Predictions are mostly flat, so equal neighbours are counted as one run. Where runs are short,
// pixels take turns at four tables, so that an increment seldom waits for the one before it.
void histogram(const std::uint8_t* pixels, std::size_t size, const Span* spans,
               std::size_t span_count, std::uint32_t* counts) {
  constexpr int most_runs = 32;
  std::uint32_t tables[4][256] = {};
  for (const Span* span = spans; span != spans + span_count; ++span) {
    for (std::size_t at = span->begin, end = span->end; at < end; at += word_bits) {
      const std::uint8_t* block = pixels + at;
      const std::size_t count = smaller(word_bits, end - at);
      if (at + word_bits < size) {
        std::uint64_t run_ends = word_of([&](auto i) {
          return Bytes::load_unaligned(block + i) != Bytes::load_unaligned(block + i + 1);
        });
        run_ends = (run_ends & low_bits(count)) | std::uint64_t{1} << (count - 1);
        if (__builtin_popcountll(run_ends) <= most_runs) {
          for (int previous = -1; run_ends; run_ends &= run_ends - 1) {
            const int last = __builtin_ctzll(run_ends);
            tables[0][block[last]] += last - previous;
            previous = last;
          }
          continue;
        }
      }
      std::size_t i = 0;
      for (; i + 4 <= count; i += 4) {
        for (std::size_t turn = 0; turn < 4; ++turn) ++tables[turn][block[i + turn]];
      }
      for (; i < count; ++i) ++tables[0][block[i]];
    }
  }
  for (int value = 0; value < 256; ++value) {
    counts[value] = tables[0][value] + tables[1][value] + tables[2][value] + tables[3][value];
  }
}

}  // namespace

template <>
const ByteMapKernels& compiled<ByteMapKernels, Target::REGIONKIT_TARGET>() {
  static constexpr ByteMapKernels table{count_overlap, pack_above, histogram};
  return table;
}

}  // namespace regionkit::simd
