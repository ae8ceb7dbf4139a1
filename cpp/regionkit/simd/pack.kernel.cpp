#include "regionkit/simd/pack.hpp"

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

void pack_row(const std::uint8_t* row, std::ptrdiff_t step, std::ptrdiff_t size,
              std::uint8_t* __restrict out) {
  const auto copy = [&](std::ptrdiff_t by) __attribute__((always_inline)) {
    for (std::ptrdiff_t i = 0; i < size; ++i) out[i] = row[i * by];
  };
  switch (step) {  // the compiler vectorises a step that it knows
    case -1:
      return copy(-1);
    case 1:
      return copy(1);
    case 2:
      return copy(2);
    case 3:
      return copy(3);
    case 4:
      return copy(4);
    default:
      return copy(step);
  }
}

}  // namespace

REGIONKIT_PROVIDE(PackKernels, {pack_row})

}  // namespace regionkit::simd
