// A set of voxels as a dense grid of bits, in which a word's neighbours are at fixed steps.
#pragma once

#include "regionkit/surfaces/strips.hpp"

namespace regionkit::surfaces {

// The grids of one region share a layout, which covers its extent and an empty margin.
class GridLayout {
 public:
  // The margin is in planes and rows. It is 0 on an axis that the image lacks, along which each
  // voxel is then its own neighbour: a picture behaves as a slice of an endless prism.
  GridLayout(const Extent& extent, Index margin) : margin_(margin) {
    // One more word, row and plane hold the corners that lie past the last voxels.
    const auto length = [&](int axis) { return extent.high[axis] - extent.low[axis] + 1; };
    const auto padded = [&](int axis) {
      return length(axis) + (margin[axis] ? 2 * margin[axis] + 1 : 0);
    };
    const std::ptrdiff_t row = length(2) + 2, plane = row * padded(1);
    steps_ = {margin[0] ? plane : 0, margin[1] ? row : 0, 1};
    size_ = plane * padded(0) + 1;
    origin_ = 1 + step(margin[0] - extent.low[0], margin[1] - extent.low[1]) - extent.low[2];
  }

  std::size_t size() const { return size_; }
  Index margin() const { return margin_; }
  std::ptrdiff_t step(std::ptrdiff_t dz, std::ptrdiff_t dy) const {
    return dz * steps_[0] + dy * steps_[1];
  }
  std::ptrdiff_t index(Index place) const { return origin_ + step(place[0], place[1]) + place[2]; }

 private:
  Index margin_, steps_;
  std::ptrdiff_t size_, origin_;
};

// Is all zeros between uses. Erasing a few strips is quicker than zeroing a new grid.
class BitGrid {
 public:
  void start(const GridLayout& layout) {
    if (words_.size() < layout.size()) words_.assign(layout.size(), 0);
  }
  void draw(const Strips& strips, const GridLayout& layout) {
    start(layout);
    for (const Strip& strip : strips) words_[layout.index(strip.place())] = strip.bits;
  }
  void erase(const Strips& strips, const GridLayout& layout) {
    for (const Strip& strip : strips) words_[layout.index(strip.place())] = 0;
  }

  std::uint64_t& operator[](std::ptrdiff_t index) { return words_[index]; }
  const std::uint64_t& operator[](std::ptrdiff_t index) const { return words_[index]; }

 private:
  std::vector<std::uint64_t> words_;
};

// Bit i is the voxel that lies `gap` before, or after, voxel i of the word. `gap` is below 64.
inline std::uint64_t bits_before(const std::uint64_t* word, int gap = 1) {
  return word[0] << gap | word[-1] >> 1 >> (63 - gap);
}
inline std::uint64_t bits_after(const std::uint64_t* word, int gap = 1) {
  return word[0] >> gap | word[1] << 1 << (63 - gap);
}

}  // namespace regionkit::surfaces
