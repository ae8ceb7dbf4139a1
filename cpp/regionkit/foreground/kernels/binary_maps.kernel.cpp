#include "regionkit/foreground/kernels/binary_maps.hpp"

#include <bit>
#include <cstring>
#include <limits>

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

template <class T>
double pack_nonzero(const T* pixels, std::size_t size, std::uint64_t* words) {
  using Batch = xsimd::batch<T>;
  // A lane's values are all alike if the bits set in any of them are set in all of them.
  const Batch zero(T{0});
  Batch in_any = zero, in_all = ~zero;
  const auto pack = [&](const T* block) {
    std::uint64_t word = 0;
    for (std::size_t i = 0; i < 64; i += Batch::size) {
      const Batch values = Batch::load_unaligned(block + i);
      const auto is_set = values != zero;
      in_any |= select(is_set, values, zero);  // -0.0 has a bit set
      in_all &= select(is_set, values, ~zero);
      word |= is_set.mask() << i;
    }
    return word;
  };
  for (std::size_t word = 0; word < size / 64; ++word) words[word] = pack(pixels + 64 * word);
  if (size % 64) {
    T padded[64] = {};
    std::memcpy(padded, pixels + size / 64 * 64, size % 64 * sizeof(T));
    words[size / 64] = pack(padded);
  }

  // Not xsimd::reduce_max, which misses some lanes of 64 bytes.
  T lanes[Batch::size], value = 0;
  in_any.store_unaligned(lanes);
  for (const T lane : lanes) value = lane > value ? lane : value;
  const bool alike = xsimd::all((in_any == zero) | ((in_any == in_all) & (in_any == Batch(value))));
  return alike ? static_cast<double>(value) : std::numeric_limits<double>::quiet_NaN();
}

Overlap count_overlap(const std::uint64_t* pred, const std::uint64_t* truth, std::size_t words) {
  Overlap overlap{};
  for (std::size_t i = 0; i < words; ++i) {
    overlap.pred += std::popcount(pred[i]);
    overlap.truth += std::popcount(truth[i]);
    overlap.both += std::popcount(pred[i] & truth[i]);
  }
  return overlap;
}

template <class T>
constexpr BinaryMapKernels<T> packing{pack_nonzero<T>};

}  // namespace

REGIONKIT_PROVIDE(BinaryMapKernels<std::uint8_t>, packing<std::uint8_t>)
REGIONKIT_PROVIDE(BinaryMapKernels<std::uint16_t>, packing<std::uint16_t>)
REGIONKIT_PROVIDE(BinaryMapKernels<std::uint32_t>, packing<std::uint32_t>)
REGIONKIT_PROVIDE(BinaryMapKernels<std::uint64_t>, packing<std::uint64_t>)
REGIONKIT_PROVIDE(BinaryMapKernels<float>, packing<float>)
REGIONKIT_PROVIDE(BinaryMapKernels<double>, packing<double>)
REGIONKIT_PROVIDE(OverlapKernels, {count_overlap})

}  // namespace regionkit::simd
