#include "regionkit/simd/labels.hpp"

#include <bit>
#include <cstring>
#include <limits>
#include <type_traits>
#include <xsimd/xsimd.hpp>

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

// Blocks of two arrays take turns, and the processor's own prefetching stops at each turn.
void fetch_ahead(const void* now) {
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(now) + 4096));
}

// Bit i tells whether lane i of the 64 at `now` differs from that at `before`.
template <class Lane>
std::uint64_t differing(const std::uint8_t* now, const std::uint8_t* before) {
  using Bytes = xsimd::batch<std::uint8_t>;
  constexpr std::size_t lanes = xsimd::batch<Lane>::size;
  std::uint64_t same = 0;
  for (std::size_t i = 0; i < 64; i += lanes) {
    const auto a = xsimd::bitwise_cast<Lane>(Bytes::load_unaligned(now + i * sizeof(Lane)));
    const auto b = xsimd::bitwise_cast<Lane>(Bytes::load_unaligned(before + i * sizeof(Lane)));
    same |= (a == b).mask() << i;
  }
  return ~same;
}

template <std::size_t bytes>
std::uint64_t differing_labels(const std::uint8_t* now, const std::uint8_t* before) {
  if constexpr (bytes == 1) return differing<std::uint8_t>(now, before);
  if constexpr (bytes == 2) return differing<std::uint16_t>(now, before);
  if constexpr (bytes == 4) return differing<std::uint32_t>(now, before);
  if constexpr (bytes == 8) return differing<std::uint64_t>(now, before);
  std::uint64_t labels = 0;  // no lane is this wide, so each differing byte marks its label
  for (unsigned first = 0; first < 64 * bytes; first += 64) {
    auto bits = differing<std::uint8_t>(now + first, before + first);
    for (; bits; bits &= bits - 1) labels |= 1ull << (first + __builtin_ctzll(bits)) / bytes;
  }
  return labels;
}

template <std::size_t bytes>
[[gnu::flatten]] void mark_changes(const void* one, const void* other, std::size_t size,
                                   std::uint64_t* changes) {
  const std::uint8_t* const arrays[] = {static_cast<const std::uint8_t*>(one),
                                        static_cast<const std::uint8_t*>(other)};
  const auto changes_from = [&](std::size_t i) {
    std::uint64_t bits = 0;
    for (const std::uint8_t* data : arrays) {
      for (std::size_t line = 0; line < bytes; ++line) fetch_ahead(data + i * bytes + 64 * line);
      bits |= differing_labels<bytes>(data + i * bytes, data + (i - 1) * bytes);
    }
    return bits;
  };
  if (size <= 64) {
    for (const std::uint8_t* data : arrays) {
      for (std::size_t i = 1; i < size; ++i) {
        const bool differs = std::memcmp(data + i * bytes, data + (i - 1) * bytes, bytes) != 0;
        changes[0] |= std::uint64_t{differs} << i;
      }
    }
    return;
  }
  // The first and last words come from shifted loads, which stay inside the block.
  changes[0] |= changes_from(1) << 1;
#pragma GCC unroll 4
  for (std::size_t word = 1; word < size / 64; ++word) changes[word] |= changes_from(64 * word);
  if (size % 64) changes[size / 64] |= changes_from(size - 64) >> (64 - size % 64);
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

template <class T>
void classify(const void* labels, std::size_t size, Classes classes, std::uint16_t* codes) {
  using Value = decltype(value_of(T{}));
  using Unsigned = std::make_unsigned_t<Value>;
  constexpr std::uint64_t largest = std::numeric_limits<Value>::max();
  const auto last = static_cast<Unsigned>(classes.count > largest ? largest : classes.count - 1);

  // With no void that this type can hold, class 0 stands in for it and keeps its own code.
  const bool has_void = classes.has_void && (std::is_signed_v<Value> || classes.void_value >= 0) &&
                        std::int64_t(Value(classes.void_value)) == classes.void_value;
  const auto void_value = static_cast<Unsigned>(has_void ? classes.void_value : 0);
  const std::uint16_t void_code = has_void ? classes.count : 0, stray = classes.count + 1;

  const auto* data = static_cast<const T*>(labels);
  for (std::size_t i = 0; i < size; i += 64 / sizeof(T)) fetch_ahead(data + i);
  for (std::size_t i = 0; i < size; ++i) {
    const auto value = static_cast<Unsigned>(value_of(data[i]));
    const std::uint16_t code = value <= last ? static_cast<std::uint16_t>(value) : stray;
    codes[i] = value == void_value ? void_code : code;
  }
}

[[gnu::flatten]] std::size_t list_changes(const std::uint64_t* changes, std::size_t size,
                                          std::size_t most, std::uint16_t* at) {
  alignas(64) static constexpr std::uint8_t zeros[64 * sizeof *changes] = {};
  std::size_t count = 0;
  for (std::size_t group = 0; 64 * group < size; group += 64) {
    const auto* words = reinterpret_cast<const std::uint8_t*>(changes + group);
    for (auto busy = differing<std::uint64_t>(words, zeros); busy; busy &= busy - 1) {
      const std::size_t word = group + __builtin_ctzll(busy);
      std::uint64_t bits = changes[word];
      std::uint16_t* next = at + count;
      count += __builtin_popcountll(bits);
      if (count > most) return count;
      // How many bits a word has cannot be predicted, so they are written in fours, and the next
      // word overwrites the excess.
      do {
        std::uint64_t four = 64 * word * 0x0001000100010001;
        for (int shift = 0; shift < 64; shift += 16, bits &= bits - 1) {
          four += std::uint64_t(__builtin_ctzll(bits | 1ull << 63)) << shift;
        }
        std::memcpy(next, &four, sizeof four);
        next += 4;
      } while (bits);
    }
  }
  return count;
}

template <class T>
constexpr LabelReader reader{sizeof(T), mark_changes<sizeof(T)>, gather<T>, pick<sizeof(T)>,
                             classify<T>};

}  // namespace

template <>
const LabelKernels& compiled<LabelKernels, Target::REGIONKIT_TARGET>() {
  static constexpr LabelKernels table{
      {reader<Flag>, reader<std::uint8_t>, reader<std::int8_t>, reader<std::uint16_t>,
       reader<std::int16_t>, reader<std::uint32_t>, reader<std::int32_t>, reader<std::uint64_t>,
       reader<std::int64_t>, reader<Colour<3>>, reader<Colour<4>>},
      list_changes};
  return table;
}

}  // namespace regionkit::simd
