#include "regionkit/proposals/region_graph.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace regionkit::proposals {
namespace {

using std::int32_t;

// One pixel side between two regions.
struct Side {
  int32_t low, high, strength;
};

// Lists where two rows differ. It does not branch, since no CPU could predict where that is.
int32_t differences(const int32_t* a, const int32_t* b, int32_t size, int32_t* places) {
  int32_t count = 0;
  for (int32_t x = 0; x < size; ++x) {
    places[count] = x;
    count += a[x] != b[x];
  }
  return count;
}

std::vector<Border> join_sides(const std::vector<Side>& sides, int32_t regions) {
  std::vector<int32_t> next(regions);
  for (const Side& side : sides) ++next[side.low];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);
  Buffer<Side> by_low(sides.size());
  for (const Side& side : sides) by_low[next[side.low]++] = side;

  std::vector<Border> borders;
  std::vector<Outline> shared(regions);
  std::vector<int32_t> neighbours(regions + 1);
  for (int32_t low = 0, at = 0; low < regions; ++low) {
    int32_t count = 0;
    for (; at < next[low]; ++at) {
      const Side side = by_low[at];
      neighbours[count] = side.high;
      count += shared[side.high].length == 0;
      shared[side.high] += {1, side.strength};
    }
    std::sort(neighbours.begin(), neighbours.begin() + count);
    for (int32_t i = 0; i < count; ++i) {
      borders.push_back({{low, neighbours[i]}, std::exchange(shared[neighbours[i]], {})});
    }
  }
  return borders;
}

}  // namespace

RegionGraph::RegionGraph(const Segmentation& segmentation, ByteView contours)
    : height(segmentation.height),
      width(segmentation.width),
      regions(segmentation.regions, {.box = {width, height, 0, 0}, .outline = {}}) {
  std::vector<Side> sides;
  std::vector<int32_t> places(width);
  for (int32_t y = 0; y < height; ++y) {
    const int32_t* labels = &segmentation.labels[y * width];
    const std::uint8_t* strengths = contours.row(y);
    const auto add_sides = [&](int32_t step, int32_t size) {
      const int32_t count = differences(labels, labels + step, size, places.data());
      sides.resize(sides.size() + count);
      std::transform(places.begin(), places.begin() + count, sides.end() - count, [&](int32_t x) {
        const int32_t a = labels[x], b = labels[x + step];
        return Side{std::min(a, b), std::max(a, b), std::max(strengths[x], strengths[x + step])};
      });
      return count;
    };
    if (y + 1 < height) add_sides(width, width);

    // The sides within the row also split it into runs of one region.
    const int32_t runs = add_sides(1, width - 1) + 1;
    places[runs - 1] = width - 1;
    const int32_t frames = (y == 0) + (y + 1 == height);
    for (int32_t run = 0, start = 0; run < runs; ++run) {
      const int32_t end = places[run] + 1;
      Region& region = regions[labels[start]];
      region.box = enclosing(region.box, {start, y, end, y + 1});
      region.size += end - start;
      region.on_image_edge += frames * (end - start) + (start == 0) + (end == width);
      start = end;
    }
  }
  borders = join_sides(sides, segmentation.regions);
  for (const Border& border : borders) {
    for (const int32_t region : border.regions) regions[region].outline += border.outline;
  }
}

}  // namespace regionkit::proposals
