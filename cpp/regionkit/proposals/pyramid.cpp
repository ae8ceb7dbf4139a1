#include "regionkit/proposals/pyramid.hpp"

#include <algorithm>
#include <cmath>

namespace regionkit::proposals {
namespace {

using std::int32_t;
using std::int64_t;

// Lengths are in the pixels of a level.
constexpr int32_t tile_side = 640, margin = 48;
constexpr double level_step = 3;
constexpr double whole_side = 800;  // a photo of no more pixels than this square needs no tiles
constexpr double top_side = 512;    // of a square with as many pixels as the coarsest level
constexpr double largest_box = 256;

}  // namespace

Pyramid::Pyramid(Shape photo, Shape finest, bool is_tiled) : photo_(photo) {
  const double side = std::sqrt(static_cast<double>(finest.height) * finest.width);
  double shrink = 1;
  for (; is_tiled && side / shrink > whole_side; shrink *= level_step) {
    add_level(finest, shrink, false);
  }
  add_level(finest, std::clamp(side / top_side, 1.0, shrink), true);
}

void Pyramid::add_level(Shape finest, double shrink, bool is_top) {
  const Shape shape = shrunk(finest, shrink);
  const auto count = [&](int32_t side) { return is_top ? 1 : (side + tile_side - 1) / tile_side; };
  const int32_t rows = count(shape.height), columns = count(shape.width);
  const double pixel = 1.0 * photo_.height * photo_.width / shape.height / shape.width;
  const int32_t level = std::ssize(levels_), first_tile = std::ssize(tiles_);
  levels_.push_back({shrink, largest_box * largest_box * pixel, first_tile, rows, columns});
  for (int32_t row = 0; row < rows; ++row) {
    for (int32_t column = 0; column < columns; ++column) {
      const Box<int32_t> own = enlarged({column, row, column + 1, row + 1}, {rows, columns}, shape);
      const Box<int32_t> crop{std::max(own.x1 - margin, 0), std::max(own.y1 - margin, 0),
                              std::min(own.x2 + margin, shape.width),
                              std::min(own.y2 + margin, shape.height)};
      tiles_.push_back({level, crop, enlarged(crop, shape, photo_), own.area()});
    }
  }
}

const Tile& Pyramid::owner(const Box<int32_t>& box) const {
  for (auto level = levels_.begin(); level + 1 < levels_.end(); ++level) {
    if (box.area() > level->max_area) continue;
    const int64_t row = int64_t{box.y1 + box.y2} * level->rows / (2 * photo_.height);
    const int64_t column = int64_t{box.x1 + box.x2} * level->columns / (2 * photo_.width);
    const Tile& tile = tiles_[level->first_tile + row * level->columns + column];
    const auto [x1, y1, x2, y2] = tile.frame;
    if ((box.x1 > x1 || x1 == 0) && (box.x2 < x2 || x2 == photo_.width) &&
        (box.y1 > y1 || y1 == 0) && (box.y2 < y2 || y2 == photo_.height)) {
      return tile;
    }
  }
  return tiles_.back();
}

}  // namespace regionkit::proposals
