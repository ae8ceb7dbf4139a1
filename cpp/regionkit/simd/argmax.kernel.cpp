#include "regionkit/simd/argmax.hpp"

#include <type_traits>

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

// Pixels taken through all the planes together, while their leaders stay in the nearest cache.
constexpr std::size_t tile = 2048;

template <class Score>
bool best_plane(const Score* scores, std::size_t classes, std::size_t pixels, std::uint16_t* best) {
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

// Finds each row's top score, and then its first place. The last vector of a row steps back to fit.
template <class Score>
bool best_in_long_rows(const Score* row, std::size_t classes, std::size_t pixels,
                       std::uint16_t* best) {
  using Scores = xsimd::batch<Score>;
  const std::size_t last = classes - Scores::size;
  for (std::size_t i = 0; i < pixels; ++i, row += classes) {
    Scores tops = Scores::load_unaligned(row + last);
    auto is_nan = tops != tops;
    for (std::size_t c = 0; c < last; c += Scores::size) {
      const Scores scores = Scores::load_unaligned(row + c);
      fetch_ahead(row + c);
      is_nan = is_nan | (scores != scores);
      tops = xsimd::max(tops, scores);
    }
    if (xsimd::any(is_nan)) return false;
    tops = Scores(xsimd::reduce_max(tops));
    // With no early exit, there is no branch to mispredict.
    std::size_t leader = 0;
    const auto look_at = [&](std::size_t c) {
      const std::uint64_t found = (Scores::load_unaligned(row + c) == tops).mask();
      const std::size_t takes_over = -std::size_t{found != 0};
      leader ^= (leader ^ (c + __builtin_ctzll(found | 1ull << 63))) & takes_over;
    };
    for (std::size_t c = last; c > 0; c -= c < Scores::size ? c : Scores::size) look_at(c);
    look_at(0);
    best[i] = static_cast<std::uint16_t>(leader);
  }
  return true;
}

// Rows shorter than a vector are turned into planes, a few at a time.
template <class Score>
bool best_in_short_rows(const Score* rows, std::size_t classes, std::size_t pixels,
                        std::uint16_t* best) {
  constexpr std::size_t most = 256;
  Score planes[most * xsimd::batch<Score>::size];
  for (std::size_t first = 0; first < pixels; first += most) {
    const std::size_t size = pixels - first < most ? pixels - first : most;
    for (std::size_t c = 0; c < classes; ++c) {
      for (std::size_t i = 0; i < size; ++i) planes[c * size + i] = rows[(first + i) * classes + c];
    }
    if (!best_plane(planes, classes, size, best + first)) return false;
  }
  return true;
}

template <class Score>
bool best_class(const Score* scores, std::size_t classes, std::size_t pixels, bool interleaved,
                std::uint16_t* best) {
  if (!interleaved) return best_plane(scores, classes, pixels, best);
  if (classes < xsimd::batch<Score>::size) return best_in_short_rows(scores, classes, pixels, best);
  return best_in_long_rows(scores, classes, pixels, best);
}

}  // namespace

REGIONKIT_PROVIDE(ArgmaxKernels, {best_class<float>, best_class<double>})

}  // namespace regionkit::simd
