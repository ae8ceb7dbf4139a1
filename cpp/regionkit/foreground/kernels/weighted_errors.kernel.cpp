#include "regionkit/foreground/kernels/weighted_errors.hpp"

#include <type_traits>

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

using Doubles = xsimd::batch<double>;

template <class T>
bool is_flat(const T* pixels, std::ptrdiff_t stride, T value) {
  std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint32_t> differs[tile_width] = {}, any = 0;
  for (int y = 0; y < tile_height; ++y) {
#pragma GCC unroll 1  // unrolled, this loop is no longer vectorised
    for (int x = 0; x < tile_width; ++x) differs[x] |= pixels[y * stride + x] != value;
  }
  for (const auto column : differs) any |= column;
  return !any;
}

template <class T>
void add_weighted(const T* __restrict pixels, std::ptrdiff_t stride, T black,
                  const DistanceTile& tile, const double* __restrict weights,
                  double* __restrict sums) {
  for (int y = 0; y < tile_height; ++y) {
    const T* row = pixels + y * stride;
    for (int x = 0; x < tile_width; ++x) {
      sums[x] += (static_cast<double>(row[x]) - black) * weights[tile.squares[y][x]];
    }
  }
}

template <class T>
void find_errors(const T* __restrict pixels, std::ptrdiff_t count, double white,
                 double* __restrict errors) {
  for (std::ptrdiff_t x = 0; x < count; ++x) errors[x] = white - pixels[x];
}

void add_blurred(const BlurRow& argument, double* sums) {
  const BlurRow row = argument;  // a copy that the stores below cannot alias
  const Doubles taps[] = {row.taps[0], row.taps[1], row.taps[2], row.taps[3]};
  const auto blur = [&](auto address) {
    const auto at = [&](int offset) { return Doubles::load_unaligned(address(offset)); };
    return (taps[0] * at(0) + taps[1] * (at(-1) + at(1))) +
           (taps[2] * (at(-2) + at(2)) + taps[3] * (at(-3) + at(3)));
  };
  for (auto x = row.begin - blur_group; x < row.end + blur_group; x += Doubles::size) {
    blur([&](int dy) { return row.errors[blur_radius + dy] + x; }).store_unaligned(row.scratch + x);
  }
  for (std::size_t x = row.begin; x < static_cast<std::size_t>(row.end); x += Doubles::size) {
    const std::uint64_t in_truth = row.truth[x / 64] >> x % 64 & ((1 << Doubles::size) - 1);
    const Doubles error = xsimd::min(Doubles::load_unaligned(row.errors[blur_radius] + x),
                                     blur([&](int dx) { return row.scratch + x + dx; }));
    const Doubles kept = select(Doubles::batch_bool_type::from_mask(in_truth), error, Doubles(0));
    (Doubles::load_unaligned(sums + x) + kept).store_unaligned(sums + x);
  }
}

template <class T>
constexpr WeightedErrorKernels<T> table{is_flat<T>, add_weighted<T>, find_errors<T>, add_blurred};

}  // namespace

REGIONKIT_PROVIDE(WeightedErrorKernels<std::uint8_t>, table<std::uint8_t>)
REGIONKIT_PROVIDE(WeightedErrorKernels<std::uint16_t>, table<std::uint16_t>)
REGIONKIT_PROVIDE(WeightedErrorKernels<float>, table<float>)
REGIONKIT_PROVIDE(WeightedErrorKernels<double>, table<double>)

}  // namespace regionkit::simd
