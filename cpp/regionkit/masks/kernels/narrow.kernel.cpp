#include "regionkit/masks/kernels/narrow.hpp"

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

// A negative label has high bits set, like one that is too large.
template <class Unsigned>
bool from_integers(const void* labels, std::size_t count, std::uint8_t* __restrict bytes) {
  const Unsigned* __restrict items = static_cast<const Unsigned*>(labels);
  Unsigned bits = 0;
  for (std::size_t i = 0; i < count; ++i) {
    bits |= items[i];
    bytes[i] = static_cast<std::uint8_t>(items[i]);
  }
  return bits <= 255;
}

template <class Float>
bool from_floats(const void* labels, std::size_t count, std::uint8_t* __restrict bytes) {
  const Float* __restrict items = static_cast<const Float*>(labels);
  std::int32_t misfits = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Float positive = items[i] > 0 ? items[i] : 0;  // NaN becomes 0
    const auto whole = static_cast<std::int32_t>(positive < 255 ? positive : 255);
    misfits |= static_cast<Float>(whole) != items[i];
    bytes[i] = static_cast<std::uint8_t>(whole);
  }
  return !misfits;
}

}  // namespace

REGIONKIT_PROVIDE(NarrowKernels, {{from_integers<std::uint16_t>, from_integers<std::uint32_t>,
                                   from_integers<std::uint64_t>},
                                  {from_floats<float>, from_floats<double>}})

}  // namespace regionkit::simd
