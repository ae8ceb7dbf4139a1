#include "regionkit/semantic/kernels/argmax.hpp"

#include <limits>
#include <type_traits>

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

using Half = std::int16_t;  // its bits

template <class Stored>
using ScoresOf = xsimd::batch<std::conditional_t<sizeof(Stored) == 8, double, float>>;

// Floats or doubles that order as the stored values do. Narrow values come widened to 32 bits.
template <class Stored, class Lanes>
ScoresOf<Stored> scores_of(Lanes stored) {
  if constexpr (std::is_same_v<Stored, Half>) {
    constexpr std::int32_t infinity = 0x7C00;
    const Lanes size = stored & 0x7FFF;
    const auto scores = xsimd::to_float(xsimd::select(stored < 0, -size, size));
    return scores | xsimd::bitwise_cast<float>((infinity - size) >> 31);  // all ones is a NaN
  } else {
    return xsimd::batch_cast<typename ScoresOf<Stored>::value_type>(stored);
  }
}

// Takes each lane from one of two vectors, by a bit of its number; from the lane `flip` away.
template <std::size_t bit, std::size_t flip>
struct EitherVector {
  static constexpr std::size_t get(std::size_t lane, std::size_t lanes) {
    return (lane & bit ? lanes : 0) + (lane ^ flip);
  }
};

template <class Stored>
class Argmax {
  using Scores = ScoresOf<Stored>;
  using Score = typename Scores::value_type;
  using Lanes = std::conditional_t<sizeof(Stored) < 4, xsimd::batch<std::int32_t>, Scores>;
  static constexpr std::size_t lanes = Scores::size;
  static constexpr Score lowest = -std::numeric_limits<Score>::infinity();

  // Each lane's best score so far, and its class.
  struct Maxima {
    Scores top, index;

    void update(Scores scores, Scores indices) {
      index = xsimd::select(scores > top, indices, index);
      top = xsimd::max(top, scores);
    }
    void store(std::uint16_t* best, std::size_t count = lanes) const {
      Score indices[lanes];
      index.store_unaligned(indices);
      for (std::size_t i = 0; i < count; ++i) best[i] = static_cast<int>(indices[i]);
    }
  };

 public:
  explicit Argmax(std::size_t classes) : classes_(classes) {}

  bool is_valid() const { return !xsimd::any(any_nan_); }

  // A tile of pixels goes through all the planes, while its maxima stay in the nearest cache.
  void in_planes(const Stored* scores, std::size_t pixels, std::uint16_t* best) {
    constexpr std::size_t tile = 2048, together = 4;  // several streams keep memory busier than one
    const std::size_t whole = pixels - pixels % lanes;
    for (std::size_t first = 0; first < whole; first += tile) {
      const std::size_t vectors = (whole - first < tile ? whole - first : tile) / lanes;
      Maxima maxima[tile / lanes];
      for (std::size_t i = 0; i < vectors; ++i) maxima[i] = {lowest, 0};
      for (std::size_t c = 0; c < classes_; c += together) {
        const Stored* planes[together];
        Scores indices[together];
        for (std::size_t k = 0; k < together; ++k) {  // the last class may be read again
          const std::size_t index = c + k < classes_ ? c + k : classes_ - 1;
          planes[k] = scores + index * pixels + first, indices[k] = Score(index);
        }
        for (std::size_t i = 0; i < vectors; ++i) {
          for (std::size_t k = 0; k < together; ++k) {
            maxima[i].update(load(planes[k] + i * lanes, 1024), indices[k]);
          }
        }
      }
      for (std::size_t i = 0; i < vectors; ++i) maxima[i].store(best + first + i * lanes);
    }
    for (std::size_t pixel = whole; pixel < pixels; ++pixel)
      one_pixel(scores + pixel, pixels, best + pixel);
  }

  // Each lane finds its own maximum in a row, and the lanes of several rows are then reduced at
  // once.
  void in_rows(const Stored* scores, std::size_t pixels, std::uint16_t* best) {
    if (classes_ == 2) return in_short_rows<2>(scores, pixels, best);
    if (classes_ == 3) return in_short_rows<3>(scores, pixels, best);
    const std::size_t near_end = (lanes - 1) / classes_;  // a vector would leave the array there
    std::size_t first = 0;
    for (; first + lanes + near_end <= pixels; first += lanes) {
      Maxima maxima[lanes];
      for (std::size_t i = 0; i < lanes; ++i)
        maxima[i] = lane_maxima(scores + (first + i) * classes_);
      reduce_lanes<lanes / 2>(maxima);
      maxima[0].store(best + first);
    }
    for (; first < pixels; ++first) one_pixel(scores + first * classes_, 1, best + first);
  }

 private:
  // Rows that would leave tile lanes idle are turned into planes, a few at a time.
  template <std::size_t classes>
  void in_short_rows(const Stored* rows, std::size_t pixels, std::uint16_t* best) {
    constexpr std::size_t tile = 512;
    Stored planes[classes * tile];
    for (std::size_t first = 0; first < pixels; first += tile) {
      const std::size_t size = pixels - first < tile ? pixels - first : tile;
      for (std::size_t i = 0; i < size; ++i, rows += classes) {
        for (std::size_t c = 0; c < classes; ++c) planes[c * size + i] = rows[c];
      }
      in_planes(planes, size, best + first);
    }
  }

  static Scores lane_numbers() {
    Score numbers[lanes];
    for (std::size_t lane = 0; lane < lanes; ++lane) numbers[lane] = lane;
    return Scores::load_unaligned(numbers);
  }

  Scores checked(Lanes stored) {
    const Scores scores = scores_of<Stored>(stored);
    any_nan_ = any_nan_ | (scores != scores);
    return scores;
  }

  Scores load(const Stored* at, std::size_t bytes_ahead = 4096) {
    fetch_ahead(at, bytes_ahead);
    return checked(Lanes::load_unaligned(at));
  }

  void one_pixel(const Stored* scores, std::size_t stride, std::uint16_t* best) {
    Maxima maxima{lowest, 0};
    for (std::size_t c = 0; c < classes_; ++c) {
      maxima.update(checked(Lanes(scores[c * stride])), Score(c));
    }
    maxima.store(best, 1);
  }

  Maxima lane_maxima(const Stored* row) {
    if (classes_ <= lanes) return {xsimd::select(is_class_, load(row), Scores(lowest)), numbers_};
    Maxima maxima{load(row), numbers_};
    Scores indices = numbers_;
    for (std::size_t c = lanes; c + lanes < classes_; c += lanes) {
      maxima.update(load(row + c), indices += lanes);
    }
    maxima.update(load(row + classes_ - lanes), last_numbers_);  // this steps back to fit
    return maxima;
  }

  // In each round two vectors become one, in which their rows keep half as many lanes.
  template <std::size_t half>
  static void reduce_lanes(Maxima* maxima) {
    using Lane = xsimd::as_unsigned_integer_t<Score>;
    const auto own = xsimd::make_batch_constant<Lane, EitherVector<half, 0>>();
    const auto other = xsimd::make_batch_constant<Lane, EitherVector<half, half>>();
#pragma GCC unroll 8
    for (std::size_t i = 0; i < half; ++i) {
      const Maxima a = maxima[i], b = maxima[i + half];
      Maxima kept{xsimd::shuffle(a.top, b.top, own), xsimd::shuffle(a.index, b.index, own)};
      const Scores top = xsimd::shuffle(a.top, b.top, other);
      const Scores index = xsimd::shuffle(a.index, b.index, other);
      kept.index = xsimd::select(top == kept.top, xsimd::min(index, kept.index), kept.index);
      kept.update(top, index);
      maxima[i] = kept;
    }
    if constexpr (half > 1) reduce_lanes<half / 2>(maxima);
  }

  std::size_t classes_;
  Scores numbers_ = lane_numbers();
  Scores last_numbers_ = numbers_ + (Score(classes_) - lanes);
  typename Scores::batch_bool_type is_class_{numbers_ < Score(classes_)}, any_nan_{false};
};

template <class Stored>
[[gnu::flatten]] bool best_class(const void* scores, std::size_t classes, std::size_t pixels,
                                 bool interleaved, std::uint16_t* best) {
  Argmax<Stored> argmax(classes);
  const auto* stored = static_cast<const Stored*>(scores);
  interleaved ? argmax.in_rows(stored, pixels, best) : argmax.in_planes(stored, pixels, best);
  return argmax.is_valid();
}

}  // namespace

REGIONKIT_PROVIDE(ArgmaxKernels, {best_class<std::uint8_t>, best_class<Half>, best_class<float>,
                                  best_class<double>})

}  // namespace regionkit::simd
