#include "regionkit/foreground/resize.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

namespace regionkit::foreground {
namespace {

// Bytes mix in fixed point: weights have 11 bits, and a row in between has 7 bits of fraction.
template <class T>
struct Arithmetic {
  using Between = std::int16_t;
  static Between weight(float share) { return std::lrint(share * 2048); }
  static Between across(T a, T b, Between wa, Between wb) { return (a * wa + b * wb) >> 4; }
  static T down(Between a, Between b, Between wa, Between wb) {
    return (Between(a * wa >> 16) + Between(b * wb >> 16) + 2) >> 2;
  }
};

// In this form equal neighbours give their own value, so a flat map stays flat.
template <>
struct Arithmetic<float> {
  using Between = float;
  static float weight(float share) { return share; }
  static float across(float a, float b, float, float wb) { return a + (b - a) * wb; }
  static float down(float a, float b, float wa, float wb) { return across(a, b, wa, wb); }
};

// The two source pixels that an output pixel lies between, and their weights.
template <class T>
struct Tap {
  std::int32_t first, second;
  typename Arithmetic<T>::Between first_weight, second_weight;
};

template <class T>
std::vector<Tap<T>> taps(std::ptrdiff_t from, std::ptrdiff_t to) {
  std::vector<Tap<T>> found(to);
  const auto inside = [&](double at) { return std::int32_t(std::clamp(at, 0.0, from - 1.0)); };
  const double scale = 1 / (static_cast<double>(to) / from);
  for (std::ptrdiff_t i = 0; i < to; ++i) {
    const float at = (i + 0.5) * scale - 0.5, before = std::floor(at), share = at - before;
    found[i] = {inside(before), inside(before + 1.0), Arithmetic<T>::weight(1 - share),
                Arithmetic<T>::weight(share)};
  }
  return found;
}

}  // namespace

template <class T>
void resize(ImageView<const T> from, ImageView<T> to) {
  using Math = Arithmetic<T>;
  const auto columns = taps<T>(from.width, to.width);
  // The latest even and odd rows of the source, at the new width.
  std::vector<typename Math::Between> rows[2];
  std::ptrdiff_t held[2] = {-1, -1};
  const auto widened = [&](std::ptrdiff_t y) {
    auto& row = rows[y % 2];
    if (std::exchange(held[y % 2], y) != y) {
      row.resize(to.width);
      std::ranges::transform(columns, row.begin(), [source = from.row(y)](Tap<T> tap) {
        return Math::across(source[tap.first], source[tap.second], tap.first_weight,
                            tap.second_weight);
      });
    }
    return row.data();
  };
  T* out = to.data;
  for (const Tap<T> tap : taps<T>(from.height, to.height)) {
    const auto *upper = widened(tap.first), *lower = widened(tap.second);
    out = std::transform(upper, upper + to.width, lower, out, [tap](auto a, auto b) {
      return Math::down(a, b, tap.first_weight, tap.second_weight);
    });
  }
}

template void resize(ImageView<const std::uint8_t>, ImageView<std::uint8_t>);
template void resize(ImageView<const float>, ImageView<float>);

}  // namespace regionkit::foreground
