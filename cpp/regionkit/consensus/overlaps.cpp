#include "regionkit/consensus/overlaps.hpp"

#include <iterator>
#include <limits>
#include <vector>

#include "regionkit/consensus/kernels/neighbours.hpp"

namespace regionkit::consensus {
namespace {

constexpr double far = std::numeric_limits<double>::max();

struct Band {
  std::vector<std::int32_t> members;
  double top = far;  // of the highest box that starts in this band
};

// A box is in every band in which the area that it shares with a neighbour could start.
std::vector<Band> cut_bands(std::span<const Annotation> annotations, double least) {
  double top = far, bottom = -far, heights = 0;
  for (const Annotation& annotation : annotations) {
    top = std::min(top, annotation.box.y1);
    bottom = std::max(bottom, annotation.box.y2);
    heights += annotation.box.height();
  }
  const double band_height =
      std::max(heights, bottom - top) / static_cast<double>(annotations.size());
  const auto band_at = [&](double y) { return static_cast<std::size_t>((y - top) / band_height); };
  std::vector<Band> bands(band_at(bottom) + 1);
  for (std::int32_t i = 0; i < std::ssize(annotations); ++i) {
    const Box<double>& box = annotations[i].box;
    const std::size_t first = band_at(box.y1), last = band_at(box.y2 - least * box.height());
    bands[first].top = std::min(bands[first].top, box.y1);
    for (std::size_t band = first; band <= last; ++band) bands[band].members.push_back(i);
  }
  return bands;
}

// Some of the annotations, as the kernel reads them.
class Columns {
 public:
  // `chosen` must outlive the use of the columns.
  void fill(std::span<const Annotation> annotations, std::span<const std::int32_t> chosen) {
    const std::size_t count = chosen.size(), length = count + simd::box_padding;
    cells_.assign(5 * length, 0);
    x1_ = cells_.data(), y1_ = x1_ + length, x2_ = y1_ + length, y2_ = x2_ + length;
    area_ = y2_ + length, ids_ = chosen.data();
    for (std::size_t at = 0; at < count; ++at) put(at, annotations[chosen[at]].box);
    std::fill(x1_ + count, x1_ + length, far);
  }

  void put(std::size_t at, const Box<double>& box) {
    x1_[at] = box.x1, y1_[at] = box.y1, x2_[at] = box.x2, y2_[at] = box.y2, area_[at] = box.area();
  }

  simd::SortedBoxes view() const { return {x1_, y1_, x2_, y2_, area_, ids_}; }

 private:
  std::vector<double> cells_;
  double *x1_{}, *y1_{}, *x2_{}, *y2_{}, *area_{};
  const std::int32_t* ids_{};
};

}  // namespace

void sweep_bands(std::span<const Annotation> annotations, double least,
                 std::span<const std::uint8_t> settled,
                 const std::function<void(std::int32_t, std::span<const std::int32_t>)>& visit) {
  const auto find = simd::kernels<simd::NeighbourKernels>().find;
  const auto is_open = [&](std::int32_t i) { return settled.empty() || !settled[i]; };
  Columns all, open;
  std::vector<std::int32_t> found(annotations.size()), open_members;
  for (const Band& band : cut_bands(annotations, least)) {
    all.fill(annotations, band.members);
    if (!settled.empty()) {
      open_members.assign(1, 0);  // a spare place, for the annotations before the first open one
      std::ranges::copy_if(band.members, std::back_inserter(open_members), is_open);
      open.fill(annotations, open_members);
    }
    for (std::size_t at = 0, last_open = 0; at < band.members.size(); ++at) {
      const std::int32_t i = band.members[at];
      // A pair belongs to the band in which its shared area starts.
      const auto visit_after = [&](const Columns& boxes, std::size_t place) {
        visit(i, {found.data(), find(boxes.view(), place, least, band.top, found.data())});
      };
      if (is_open(i)) {
        ++last_open;
        visit_after(all, at);
      } else {
        // In the place of the last open annotation, it is compared only with the later ones.
        open.put(last_open, annotations[i].box);
        visit_after(open, last_open);
      }
    }
  }
}

}  // namespace regionkit::consensus
