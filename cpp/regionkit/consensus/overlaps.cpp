#include "regionkit/consensus/overlaps.hpp"

#include <limits>
#include <vector>

#include "regionkit/simd/neighbours.hpp"

namespace regionkit::consensus {
namespace {

constexpr double far = std::numeric_limits<double>::max();

struct Band {
  std::vector<std::int32_t> members;
  double top = far;  // of the highest box that starts in this band
};

// A box is in every band in which the area that it shares with a neighbour could start.
std::vector<Band> cut_bands(std::span<const Mark> marks, double least) {
  double top = far, bottom = -far, heights = 0;
  for (const Mark& mark : marks) {
    top = std::min(top, mark.box.y1);
    bottom = std::max(bottom, mark.box.y2);
    heights += mark.box.height();
  }
  const double band_height = std::max(heights, bottom - top) / static_cast<double>(marks.size());
  const auto band_at = [&](double y) { return static_cast<std::size_t>((y - top) / band_height); };
  std::vector<Band> bands(band_at(bottom) + 1);
  for (std::int32_t i = 0; i < std::ssize(marks); ++i) {
    const Box<double>& box = marks[i].box;
    const std::size_t first = band_at(box.y1), last = band_at(box.y2 - least * box.height());
    bands[first].top = std::min(bands[first].top, box.y1);
    for (std::size_t band = first; band <= last; ++band) bands[band].members.push_back(i);
  }
  return bands;
}

simd::SortedBoxes as_columns(std::span<const Mark> marks, const Band& band,
                             std::vector<double>& cells) {
  const std::size_t count = band.members.size(), length = count + simd::box_padding;
  cells.assign(5 * length, 0);
  double *x1 = cells.data(), *y1 = x1 + length, *x2 = y1 + length, *y2 = x2 + length;
  double* area = y2 + length;
  for (std::size_t at = 0; at < count; ++at) {
    const Box<double>& box = marks[band.members[at]].box;
    x1[at] = box.x1, y1[at] = box.y1, x2[at] = box.x2, y2[at] = box.y2, area[at] = box.area();
  }
  std::fill(x1 + count, x1 + length, far);
  return {x1, y1, x2, y2, area, band.members.data()};
}

}  // namespace

void sweep_bands(std::span<const Mark> marks, double least,
                 const std::function<void(std::int32_t, std::span<const std::int32_t>)>& visit) {
  const auto find = simd::kernels<simd::NeighbourKernels>().find;
  std::vector<double> cells;
  std::vector<std::int32_t> found(marks.size());
  for (const Band& band : cut_bands(marks, least)) {
    const simd::SortedBoxes boxes = as_columns(marks, band, cells);
    for (std::size_t at = 0; at < band.members.size(); ++at) {
      // A pair belongs to the band in which its shared area starts.
      visit(band.members[at], {found.data(), find(boxes, at, least, band.top, found.data())});
    }
  }
}

}  // namespace regionkit::consensus
