#include "regionkit/semantic/upsampling.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "regionkit/semantic/kernels/argmax.hpp"
#include "regionkit/semantic/kernels/mixed_cells.hpp"
#include "regionkit/simd/pack.hpp"

namespace regionkit::semantic {
namespace {

// Where the pixels along one axis lie among the scores.
struct Axis {
  std::vector<std::uint32_t> starts;  // each cell's first pixel, and then the number of pixels
  std::vector<float> weights;         // of the far end of each pixel's cell

  Axis(std::size_t scores, std::size_t pixels, bool align_corners)
      : starts(std::max<std::size_t>(scores, 2)), weights(pixels + simd::band_slack) {
    const float scale = align_corners ? float(scores - 1) / std::max<std::size_t>(pixels - 1, 1)
                                      : float(scores) / pixels;
    for (std::size_t i = 0; i < pixels; ++i) {
      const float unclamped = align_corners ? scale * i : scale * (i + 0.5f) - 0.5f;
      const float place = std::clamp(unclamped, 0.0f, float(scores - 1));
      const std::size_t cell = std::min(std::size_t(place), cells() - 1);
      weights[i] = place - cell;
      ++starts[cell + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
  }

  std::size_t cells() const { return starts.size() - 1; }
};

// One row of scores, copied class by class so that it stays in the cache, and its best classes.
struct Row {
  std::size_t pitch;
  std::vector<float> scores;
  std::vector<std::uint16_t> best;
  std::ptrdiff_t number = -1;

  // An odd number of cache lines a class keeps the classes from evicting one another.
  explicit Row(const Logits& logits)
      : pitch(16 * ((logits.width / 16 + 1) | 1)),
        scores(logits.classes * pitch + simd::band_slack),
        best(pitch) {}

  bool load(const Logits& logits, std::ptrdiff_t y) {
    if (std::exchange(number, y) == y) return true;
    const Plane plane{logits.data + y * logits.row_stride, logits.classes, logits.width,
                      logits.class_stride, logits.column_stride};
    simd::kernels<simd::PackKernels>().pack(plane, sizeof(float), scores.data(),
                                            pitch * sizeof(float));
    const auto best_class = simd::kernels<simd::ArgmaxKernels>().of_floats;
    return best_class(scores.data(), logits.classes, pitch, false, best.data());
  }
};

// Lists the cells whose corners disagree, and returns their number.
std::size_t list_mixed(const simd::Band& band, std::size_t cells, std::uint32_t* mixed) {
  const auto [upper, lower] = band.best;
  std::size_t count = 0;
  for (std::uint32_t x = 0; x < cells; ++x) {
    mixed[count] = x;
    count += ((upper[x] ^ upper[x + 1]) | (upper[x] ^ lower[x]) | (upper[x] ^ lower[x + 1])) != 0;
  }
  return count;
}

// Neighbouring cells share corners, so all the cells between two mixed ones have one class.
template <class Label>
void fill_plain(const simd::Band& band, std::span<const std::uint32_t> mixed, std::size_t cells,
                Label* labels) {
  for (std::size_t i = 0, first = 0; i <= mixed.size(); ++i) {
    const std::size_t end = i < mixed.size() ? mixed[i] : cells;
    if (first < end) {
      std::fill(labels + band.starts[first], labels + band.starts[end], Label(band.best[0][first]));
    }
    first = end + 1;
  }
  for (std::size_t y = 1; y < band.height; ++y) {
    std::copy_n(labels, band.width, labels + y * band.width);
  }
}

}  // namespace

template <class Label>
bool upsampled_best_class(const Logits& logits, std::size_t height, std::size_t width,
                          bool align_corners, Label* labels) {
  const Axis down(logits.height, height, align_corners), across(logits.width, width, align_corners);
  Row upper(logits), lower(logits);
  std::vector<std::uint32_t> mixed(across.cells());
  std::vector<std::uint16_t> scratch(3 * logits.classes);
  const auto& kernels = simd::kernels<simd::MixedCellKernels>();

  for (std::ptrdiff_t y = 0; y < std::ptrdiff_t(down.cells()); ++y) {
    const std::size_t top = down.starts[y], bottom = down.starts[y + 1];
    if (top == bottom) continue;
    std::swap(upper, lower);
    if (!upper.load(logits, y) || !lower.load(logits, std::min(y + 1, logits.height - 1))) {
      return false;
    }
    const simd::Band band{.scores = {upper.scores.data(), lower.scores.data()},
                          .best = {upper.best.data(), lower.best.data()},
                          .classes = std::size_t(logits.classes),
                          .pitch = upper.pitch,
                          .starts = across.starts.data(),
                          .right_weights = across.weights.data(),
                          .lower_weights = down.weights.data() + top,
                          .height = bottom - top,
                          .width = width};
    Label* out = labels + top * width;
    const std::size_t count = list_mixed(band, across.cells(), mixed.data());
    fill_plain(band, {mixed.data(), count}, across.cells(), out);
    if constexpr (sizeof(Label) == 1) {
      kernels.narrow(band, mixed.data(), count, scratch.data(), out);
    } else {
      kernels.wide(band, mixed.data(), count, scratch.data(), out);
    }
  }
  return true;
}

template bool upsampled_best_class(const Logits&, std::size_t, std::size_t, bool, std::uint8_t*);
template bool upsampled_best_class(const Logits&, std::size_t, std::size_t, bool, std::uint16_t*);

}  // namespace regionkit::semantic
