// Splits a large photo into overlapping tiles, and does the same for ever smaller copies of it,
// until one fits in a single tile. Each tile is searched like a photo of its own.
//
// Every box has one owner, which alone may propose it: the tile around its centre, at the finest
// level where the box is not too large and lies clear of the cuts between tiles.
#pragma once

#include <cstdint>
#include <vector>

#include "regionkit/proposals/shrink.hpp"

namespace regionkit::proposals {

struct Tile {
  std::int32_t level;
  Box<std::int32_t> crop;   // in its level's copy
  Box<std::int32_t> frame;  // the same, in the photo
  double own_pixels;        // of the crop, less its margins

  Shape shape() const { return {crop.height(), crop.width()}; }
};

class Pyramid {
 public:
  // `finest` is the photo's shape, or a smaller working size. Untiled, there is only one tile.
  Pyramid(Shape photo, Shape finest, bool is_tiled);

  const std::vector<Tile>& tiles() const { return tiles_; }  // from the finest level up
  double shrink_of(const Tile& tile) const { return levels_[tile.level].shrink; }
  const Tile& owner(const Box<std::int32_t>& box) const;

 private:
  struct Level {
    double shrink;    // from the finest
    double max_area;  // of its boxes, in the photo
    std::int32_t first_tile, rows, columns;
  };

  void add_level(Shape finest, double shrink, bool is_top);

  Shape photo_;
  std::vector<Level> levels_;
  std::vector<Tile> tiles_;
};

}  // namespace regionkit::proposals
