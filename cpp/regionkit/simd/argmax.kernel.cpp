#include "regionkit/simd/argmax.hpp"

#include <type_traits>

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

// Pixels taken through all the planes together, while their leaders stay in the nearest cache.
constexpr std::size_t tile = 2048;

template <class Score>
bool best_class(const Score* scores, std::size_t classes, std::size_t pixels, std::uint16_t* best) {
  // As wide as a score, so that one comparison selects both.
  using Index = std::conditional_t<sizeof(Score) == 4, std::int32_t, std::int64_t>;
  alignas(64) Score top[tile];
  alignas(64) Index leader[tile];
  Index any_nan = 0;
  for (std::size_t first = 0; first < pixels; first += tile) {
    const std::size_t size = pixels - first < tile ? pixels - first : tile;
    for (std::size_t i = 0; i < size; ++i) top[i] = scores[first + i], leader[i] = 0;
    for (std::size_t c = 0; c < classes; ++c) {
      const Score* plane = scores + c * pixels + first;
      for (std::size_t i = 0; i < size; ++i) {
        const Score score = plane[i], so_far = top[i];
        const Index takes_over = -Index{score > so_far};
        any_nan |= -Index{score != score};
        leader[i] ^= (leader[i] ^ static_cast<Index>(c)) & takes_over;
        top[i] = score > so_far ? score : so_far;
      }
    }
    for (std::size_t i = 0; i < size; ++i) best[first + i] = static_cast<std::uint16_t>(leader[i]);
  }
  return !any_nan;
}

}  // namespace

REGIONKIT_PROVIDE(ArgmaxKernels, {best_class<float>, best_class<double>})

}  // namespace regionkit::simd
