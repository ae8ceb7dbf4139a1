#include "regionkit/consensus/kernels/neighbours.hpp"

#include <bit>
#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

using Doubles = xsimd::batch<double>;
using std::size_t;

static_assert(Doubles::size <= box_padding);

Doubles load(const double* values) { return Doubles::load_unaligned(values); }

[[gnu::flatten]] size_t find(SortedBoxes boxes, size_t box, double least, double top,
                             std::int32_t* found) {
  const Doubles y1 = boxes.y1[box], x2 = boxes.x2[box], y2 = boxes.y2[box], area = boxes.area[box];
  const auto overlapping = [&](size_t at) {
    const Doubles start = max(load(boxes.y1 + at), y1);
    const Doubles width = max(min(load(boxes.x2 + at), x2) - load(boxes.x1 + at), Doubles(0.0));
    const Doubles shared = width * (min(load(boxes.y2 + at), y2) - start);
    return (shared * (1 + least) > (area + load(boxes.area + at)) * least) & (start >= top);
  };
  const double reach = boxes.x2[box] - least * (boxes.x2[box] - boxes.x1[box]);
  size_t count = 0;
  for (size_t at = box + 1; boxes.x1[at] <= reach;) {
    // A word of answers at a time, so that few branches are mispredicted.
    const size_t first = at;
    std::uint64_t hits = 0;
    for (; at < first + 64 && boxes.x1[at] <= reach; at += Doubles::size) {
      hits |= overlapping(at).mask() << (at - first);
    }
    for (; hits; hits &= hits - 1) found[count++] = boxes.id[first + std::countr_zero(hits)];
  }
  return count;
}

}  // namespace

REGIONKIT_PROVIDE(NeighbourKernels, {find})

}  // namespace regionkit::simd
