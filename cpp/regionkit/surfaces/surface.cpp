#include "regionkit/surfaces/surface.hpp"

#include <cstdlib>

namespace regionkit::surfaces {
namespace {

// The eight voxels around each of a word's 64 corners.
class Cubes {
 public:
  Cubes(const std::uint64_t* word, const GridLayout& layout) {
    for (int row = 0; row < 4; ++row) {
      const std::uint64_t* other = word + layout.step(row / 2 - 1, row % 2 - 1);
      voxels_[2 * row] = bits_before(other);
      voxels_[2 * row + 1] = *other;
    }
  }

  std::uint64_t mixed() const {
    std::uint64_t differing = 0;
    for (const std::uint64_t voxel : voxels_) differing |= voxel ^ voxels_[0];
    return differing;
  }

  std::uint8_t patch(int bit) const { return gather_bit(voxels_, bit); }

 private:
  std::uint64_t voxels_[8];
};

}  // namespace

void Surface::clear(const GridLayout& layout) {
  grid.erase(strips, layout);
  strips.clear();
  patches.clear();
  size = 0;
  weight = 0;
}

void find_border_voxels(const Strips& voxels, const BitGrid& inside, const GridLayout& layout,
                        int connectivity, Surface& surface) {
  // Of some rows, only the voxel straight across is a neighbour; of others, those beside it too.
  std::vector<std::ptrdiff_t> across, beside;
  for (int dz = -1; dz <= 1; ++dz) {
    for (int dy = -1; dy <= 1; ++dy) {
      const int axes = std::abs(dz) + std::abs(dy);
      if (axes <= connectivity) across.push_back(layout.step(dz, dy));
      if (axes < connectivity) beside.push_back(layout.step(dz, dy));
    }
  }
  surface.strips.reserve(voxels.size());
  for (Strip strip : voxels) {
    const std::uint64_t* word = &inside[layout.index(strip.place())];
    std::uint64_t inner = strip.bits;
    for (const auto step : across) inner &= word[step];
    for (const auto step : beside) inner &= bits_before(word + step) & bits_after(word + step);
    if ((strip.bits &= ~inner)) surface.strips.push_back(strip);
    surface.size += std::popcount(strip.bits);
  }
  surface.grid.draw(surface.strips, layout);
  surface.weight = surface.size;
}

void find_border_corners(const Strips& voxels, const BitGrid& inside, const GridLayout& layout,
                         const PatchAreas& areas, Surface& surface) {
  surface.grid.start(layout);
  surface.strips.reserve(voxels.size() + voxels.size() / 4);
  const auto visit = [&](Index place) {
    const std::ptrdiff_t index = layout.index(place);
    if (surface.grid[index]) return;
    const std::uint64_t bits = surface.grid[index] = Cubes(&inside[index], layout).mixed();
    if (bits) surface.strips.push_back(strip_at(place, bits));
    surface.size += std::popcount(bits);
  };
  const Index last{layout.margin()[0] > 0, layout.margin()[1] > 0};
  for (const Strip& strip : voxels) {
    const Index place = strip.place();
    for (std::ptrdiff_t z = place[0]; z <= place[0] + last[0]; ++z) {
      for (std::ptrdiff_t y = place[1]; y <= place[1] + last[1]; ++y) {
        visit({z, y, place[2]});
        if (strip.bits >> 63) visit({z, y, place[2] + 1});
      }
    }
  }
  // With room to spare, the next region of a noisy prediction needs no second block.
  if (surface.size > surface.patches.capacity()) surface.patches.reserve(2 * surface.size);
  surface.patches.resize(surface.size);
  std::uint8_t* next = surface.patches.data();
  std::array<std::size_t, 256> counts{};
  for (const Strip& strip : surface.strips) {
    const Cubes cubes(&inside[layout.index(strip.place())], layout);
    for_each_bit(strip.bits, [&](int bit) { ++counts[*next++ = cubes.patch(bit)]; });
  }
  for (std::size_t patch = 0; patch < 256; ++patch) surface.weight += counts[patch] * areas[patch];
}

}  // namespace regionkit::surfaces
