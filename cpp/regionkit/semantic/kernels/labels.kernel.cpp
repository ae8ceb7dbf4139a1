#include "regionkit/semantic/kernels/labels.hpp"

#include <bit>
#include <cstring>
#include <limits>
#include <type_traits>

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

static_assert(std::endian::native == std::endian::little);

struct Flag {
  std::uint8_t byte;
};

template <int channels>
struct Colour {
  std::uint8_t channel[channels];
};

template <class T>
T value_of(T label) {
  return label;
}
std::uint8_t value_of(Flag label) { return label.byte != 0; }
template <int channels>
std::int32_t value_of(Colour<channels> label) {
  return label.channel[0] << 16 | label.channel[1] << 8 | label.channel[2];
}

using Bytes = xsimd::batch<std::uint8_t>;

// Bit i tells whether lane i of 64 is not zero. vector_at gives the bytes from an offset.
template <class Lane>
std::uint64_t nonzero(auto vector_at) {
  constexpr std::size_t lanes = xsimd::batch<Lane>::size;
  std::uint64_t zero = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 64; i += lanes) {
    zero |= (xsimd::bitwise_cast<Lane>(vector_at(i * sizeof(Lane))) == Lane{0}).mask() << i;
  }
  return ~zero;
}

template <std::size_t bytes>
std::uint64_t nonzero_labels(auto vector_at) {
  if constexpr (bytes == 1) return nonzero<std::uint8_t>(vector_at);
  if constexpr (bytes == 2) return nonzero<std::uint16_t>(vector_at);
  if constexpr (bytes == 4) return nonzero<std::uint32_t>(vector_at);
  if constexpr (bytes == 8) return nonzero<std::uint64_t>(vector_at);
  std::uint64_t labels = 0;  // no lane is this wide, so each byte marks its label
  for (unsigned first = 0; first < 64 * bytes; first += 64) {
    auto bits = nonzero<std::uint8_t>([&](std::size_t at) { return vector_at(first + at); });
    for (; bits; bits &= bits - 1) labels |= 1ull << (first + std::countr_zero(bits)) / bytes;
  }
  return labels;
}

using Words = xsimd::batch<std::uint64_t>;

struct OneLaneBack {
  static constexpr std::uint64_t get(std::size_t lane, std::size_t lanes) {
    return lanes - 1 + lane;
  }
};

// Reads an array a vector at a time, and gives the bits in which each label differs from the one
// before. That one comes by a shift: a second load would cross a cache line and cost a third more.
template <std::size_t bytes>
struct Differences {
  const std::uint8_t* next;
  Words last;

  Differences(const void* labels, std::size_t first)
      : next(static_cast<const std::uint8_t*>(labels) + first * bytes) {
    std::uint64_t previous = 0;
    std::memcpy(&previous, first ? next - bytes : next, bytes);
    last = Words(previous << (64 - 8 * bytes));
  }

  Words operator()() {
    fetch_ahead(next);
    const Words now = xsimd::bitwise_cast<std::uint64_t>(Bytes::load_unaligned(next));
    Words before =
        xsimd::shuffle(last, now, xsimd::make_batch_constant<std::uint64_t, OneLaneBack>());
    if constexpr (bytes < 8) before = now << 8 * bytes | before >> (64 - 8 * bytes);
    next += Bytes::size;
    last = now;
    return now ^ before;
  }
};

// Writes `first` plus the place of each set bit, and then up to list_slack entries of no meaning.
void list_word(std::uint64_t bits, std::size_t first, std::uint16_t* at) {
#if XSIMD_WITH_AVX512VBMI2
  const __m512i places = chosen_bytes(Bytes(xsimd::make_iota_batch_constant<std::uint8_t>()), bits);
  const auto write = [&](__m256i half, std::uint16_t* to) {
    _mm512_storeu_si512(to, _mm512_add_epi16(_mm512_cvtepu8_epi16(half), _mm512_set1_epi16(first)));
  };
  write(_mm512_castsi512_si256(places), at);
  if (std::popcount(bits) > 32) write(_mm512_extracti64x4_epi64(places, 1), at + 32);
#else
  do {  // how many bits a word has cannot be predicted, so they are written in fours
    std::uint64_t four = first * 0x0001000100010001;
    for (int shift = 0; shift < 64; shift += 16, bits &= bits - 1) {
      four += std::uint64_t(std::countr_zero(bits | 1ull << 63)) << shift;
    }
    std::memcpy(at, &four, sizeof four);
    at += 4;
  } while (bits);
#endif
}

// Lists the set bits of the 64 words from `first` on.
void list_group(std::size_t first, Changes& changes) {
  const std::uint64_t* const marks = changes.marks;
  const auto* words = reinterpret_cast<const std::uint8_t*>(marks + first);
  const auto load = [&](std::size_t offset) { return Bytes::load_unaligned(words + offset); };
  std::uint16_t* end = changes.at + changes.count;
  const std::uint16_t* const limit = changes.at + changes.limit;
  for (auto busy = nonzero<std::uint64_t>(load); busy; busy &= busy - 1) {
    const std::size_t word = first + std::countr_zero(busy);
    std::uint16_t* const next = end;
    end += std::popcount(marks[word]);
    if (end > limit) break;
    list_word(marks[word], 64 * word, next);
  }
  changes.count = end - changes.at;
}

// Marks the changes after the last whole word.
template <std::size_t bytes>
void mark_remainder(const void* labels, std::size_t size, std::uint64_t* marks) {
  if (size < 64) {
    const auto* data = static_cast<const std::uint8_t*>(labels);
    for (std::size_t i = 1; i < size; ++i) {
      const bool differs = std::memcmp(data + i * bytes, data + (i - 1) * bytes, bytes) != 0;
      marks[0] |= std::uint64_t{differs} << i;
    }
  } else if (size % 64) {  // this word steps back, to stay inside the block
    Differences<bytes> differences(labels, size - 64);
    const std::uint64_t bits = nonzero_labels<bytes>([&](std::size_t) { return differences(); });
    marks[size / 64] |= bits >> (64 - size % 64);
  }
}

// Marking waits for memory and listing does not, so they take short turns: each group is listed
// while the next is being fetched.
template <std::size_t bytes>
[[gnu::flatten]] void find_changes(const void* one, const void* other, std::size_t size,
                                   Changes& changes) {
  std::uint64_t* const marks = changes.marks;
  for (const void* labels : {one, other}) mark_remainder<bytes>(labels, size, marks);
  Differences<bytes> a(one, 0), b(other, 0);
  for (std::size_t first = 0; 64 * first < size && changes.count <= changes.limit; first += 64) {
    const std::size_t end = first + 64 < size / 64 ? first + 64 : size / 64;
#pragma GCC unroll 2
    for (std::size_t word = first; word < end; ++word) {
      marks[word] |= nonzero_labels<bytes>([&](std::size_t) { return a() | b(); });
    }
    if (changes.at) list_group(first, changes);
  }
}

template <class T>
void gather(const void* labels, const std::uint16_t* at, std::size_t size, std::int64_t* values) {
  const auto* data = static_cast<const T*>(labels);
  for (std::size_t i = 0; i < size; ++i) values[i] = value_of(data[at[i]]);
}

template <std::size_t bytes>
void pick(const void* labels, const std::uint16_t* at, std::size_t size, void* picked) {
  const auto* from = static_cast<const char*>(labels);
  auto* to = static_cast<char*>(picked);
#pragma GCC unroll 4
  for (std::size_t i = 0; i < size; ++i) std::memcpy(to + i * bytes, from + at[i] * bytes, bytes);
}

// Classes in the terms of one type of label. Read as unsigned, a negative label is a large one.
template <class T>
struct Range {
  using Value = decltype(value_of(T{}));
  using Unsigned = std::make_unsigned_t<Value>;
  static constexpr std::uint64_t largest = std::numeric_limits<Value>::max();

  Unsigned last;
  bool has_void;
  Unsigned void_value;  // with no void that this type can hold, class 0 stands in

  explicit Range(Classes classes)
      : last(classes.count > largest ? largest : classes.count - 1),
        has_void(classes.has_void && (std::is_signed_v<Value> || classes.void_value >= 0) &&
                 std::int64_t(Value(classes.void_value)) == classes.void_value),
        void_value(has_void ? classes.void_value : 0) {}
};

template <class T>
void classify(const void* labels, std::size_t size, Classes classes, std::uint16_t* codes) {
  const Range<T> range(classes);
  const std::uint16_t void_code = range.has_void ? classes.count : 0, invalid = classes.count + 1;
  const auto* data = static_cast<const T*>(labels);
  for (std::size_t i = 0; i < size; i += 64 / sizeof(T)) fetch_ahead(data + i);
  for (std::size_t i = 0; i < size; ++i) {
    const typename Range<T>::Unsigned value = value_of(data[i]);
    const std::uint16_t code = value <= range.last ? static_cast<std::uint16_t>(value) : invalid;
    codes[i] = value == range.void_value ? void_code : code;
  }
}

template <class T>
bool find_cells(const void* pred, const void* truth, std::size_t size, Classes classes,
                std::uint16_t* __restrict cells) {
  using Unsigned = typename Range<T>::Unsigned;
  const Range<T> range(classes);
  const Unsigned void_row = range.has_void ? classes.count + 1 : 0;
  const auto *preds = static_cast<const T*>(pred), *truths = static_cast<const T*>(truth);
  for (std::size_t i = 0; i < size; i += 64 / sizeof(T))
    fetch_ahead(preds + i), fetch_ahead(truths + i);
  Unsigned highest = 0;
  for (std::size_t i = 0; i < size; ++i) {
    const Unsigned p = value_of(preds[i]), t = value_of(truths[i]);
    const Unsigned is_void = -Unsigned{t == range.void_value}, known = t & ~is_void;
    const Unsigned higher = p > known ? p : known;
    highest = higher > highest ? higher : highest;
    const Unsigned row = known | (void_row & is_void);
    cells[i] = std::uint16_t(row) * classes.count + std::uint16_t(p);
  }
  return highest <= range.last;
}

template <class T>
constexpr LabelReader reader{
    sizeof(T), find_changes<sizeof(T)>, gather<T>, pick<sizeof(T)>, classify<T>, find_cells<T>};

}  // namespace

REGIONKIT_PROVIDE(LabelKernels,
                  {{reader<Flag>, reader<std::uint8_t>, reader<std::int8_t>, reader<std::uint16_t>,
                    reader<std::int16_t>, reader<std::uint32_t>, reader<std::int32_t>,
                    reader<std::uint64_t>, reader<std::int64_t>, reader<Colour<3>>,
                    reader<Colour<4>>}})

}  // namespace regionkit::simd
