#include "regionkit/semantic/kernels/one_hot.hpp"

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

// Items are summed in lanes of their own type, which is quick but overflows a byte past MAX_ROWS.
constexpr std::size_t LANES = 256, MAX_ROWS = 255;

// Adds `rows` rows of `width` items, which lie `stride` apart. Their columns are the classes in
// turn, from `areas[0]` on. Returns all the items' bits.
template <class Item>
Item add_rows(const Item* pred, const Item* truth, std::size_t rows, std::size_t width,
              std::size_t stride, std::size_t classes, std::int64_t* areas,
              std::size_t kind_stride) {
  Item lanes[3][LANES] = {}, bits = 0;
  for (; rows; --rows, pred += stride, truth += stride) {
    for (std::size_t x = 0; x < width; ++x) {
      lanes[0][x] += pred[x] & truth[x];
      lanes[1][x] += pred[x];
      lanes[2][x] += truth[x];
      bits |= pred[x] | truth[x];
    }
  }
  for (std::size_t kind = 0; kind < 3; ++kind, areas += kind_stride) {
    for (std::size_t label = 0; label < classes && label < width; ++label) {
      std::uint64_t sum = 0;
      for (std::size_t x = label; x < width; x += classes) sum += lanes[kind][x];
      areas[label] += static_cast<std::uint32_t>(sum);  // invalid items must not overflow it
    }
  }
  return bits;
}

template <class Item>
bool add_areas_of(OneHotPair pair, std::int64_t* areas) {
  const auto *pred = static_cast<const Item*>(pair.pred),
             *truth = static_cast<const Item*>(pair.truth);
  const std::size_t classes = pair.classes, kind_stride = pair.blocks * classes;
  // A row is as many whole pixels as fill the lanes, or one pixel that takes several turns.
  const std::size_t row = classes < LANES ? LANES / classes * classes : classes;
  Item bits = 0;
  for (std::size_t block = 0; block < pair.blocks; ++block, areas += classes) {
    for (std::size_t left = pair.pixels * classes; left;) {
      const std::size_t width = left < row ? left : row;
      const std::size_t rows = left / width < MAX_ROWS ? left / width : MAX_ROWS;
      for (std::size_t x = 0; x < width; x += LANES) {
        const std::size_t part = width - x < LANES ? width - x : LANES;
        bits |= add_rows(pred + x, truth + x, rows, part, width, classes, areas + x, kind_stride);
      }
      pred += rows * width, truth += rows * width, left -= rows * width;
    }
  }
  return bits <= 1;
}

bool add_areas(OneHotPair pair, std::int64_t* areas) {
  if (pair.item_bytes == 1) return add_areas_of<std::uint8_t>(pair, areas);
  if (pair.item_bytes == 2) return add_areas_of<std::uint16_t>(pair, areas);
  if (pair.item_bytes == 4) return add_areas_of<std::uint32_t>(pair, areas);
  return add_areas_of<std::uint64_t>(pair, areas);
}

}  // namespace

REGIONKIT_PROVIDE(OneHotKernels, {add_areas})

}  // namespace regionkit::simd
