#include "regionkit/foreground/video/j_and_f.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "regionkit/base/box.hpp"
#include "regionkit/foreground/bit_map.hpp"

namespace regionkit::foreground {
namespace {

using Crop = Box<std::ptrdiff_t>;

void each_run(Object object, auto use) {
  for (const std::uint8_t value : object.values) {
    for (const ObjectMask::Run& run : object.mask.runs[value]) use(run);
  }
}

BitMap cropped(Object object, Crop crop) {
  BitMap map(crop.height(), crop.width());
  each_run(object,
           [&](auto run) { map.fill(run.y - crop.y1, run.begin - crop.x1, run.end - crop.x1); });
  return map;
}

// Neighbours beyond the last row or column make no boundary.
BitMap boundary(const BitMap& map) {
  BitMap result(map.height(), map.width());
  const std::ptrdiff_t words = map.words(), last = map.width() - 1;
  for (std::ptrdiff_t y = 0; y < map.height(); ++y) {
    const std::ptrdiff_t south = std::min(y + 1, map.height() - 1);
    const std::uint64_t *row = map.row(y), *below = map.row(south);
    std::uint64_t* __restrict out = result.row(y);
    for (std::ptrdiff_t i = 0; i < words; ++i) {
      out[i] = (row[i] ^ east_of(row + i)) | (row[i] ^ below[i]) | (row[i] ^ east_of(below + i));
    }
    if (map.at(y, last) == map.at(south, last)) result.clear(y, last);
  }
  return result;
}

// The half width of a disk at each distance from its middle row.
std::vector<std::ptrdiff_t> disk(std::ptrdiff_t radius) {
  std::vector<std::ptrdiff_t> half_widths;
  for (std::ptrdiff_t dy = 0; dy <= radius; ++dy) {
    half_widths.push_back(std::sqrt(radius * radius - dy * dy));
  }
  return half_widths;
}

bool is_near(const BitMap& map, std::ptrdiff_t y, std::ptrdiff_t x,
             std::span<const std::ptrdiff_t> half_widths) {
  for (std::ptrdiff_t dy = 0; dy < std::ssize(half_widths); ++dy) {
    const std::ptrdiff_t begin = std::max<std::ptrdiff_t>(x - half_widths[dy], 0);
    const std::ptrdiff_t end = std::min(x + half_widths[dy] + 1, map.width());
    if (y >= dy && map.any(y - dy, begin, end)) return true;
    if (y + dy < map.height() && map.any(y + dy, begin, end)) return true;
  }
  return false;
}

// The number of a boundary's pixels that have none of the other's within the disk.
std::int64_t count_unmatched(const BitMap& ours, const BitMap& theirs,
                             std::span<const std::ptrdiff_t> half_widths) {
  std::int64_t unmatched = 0;
  for (std::ptrdiff_t y = 0; y < ours.height(); ++y) {
    for (std::ptrdiff_t i = 0; i < ours.words(); ++i) {
      std::uint64_t left = ours.row(y)[i];
      if (!left) continue;
      // Most have a partner right beside them, and need no search.
      const std::uint64_t* word = theirs.row(y) + i;
      left &=
          ~(*word | west_of(word) | east_of(word) | theirs.row(y - 1)[i] | theirs.row(y + 1)[i]);
      for (; left; left &= left - 1) {
        unmatched += !is_near(theirs, y, 64 * i + std::countr_zero(left), half_widths);
      }
    }
  }
  return unmatched;
}

double boundary_f(const BitMap& pred, const BitMap& truth, std::ptrdiff_t radius) {
  const double predicted = count(pred), wanted = count(truth);
  if (predicted == 0 || wanted == 0) return predicted == wanted;
  const auto half_widths = disk(radius);
  const double precision = (predicted - count_unmatched(pred, truth, half_widths)) / predicted;
  const double recall = (wanted - count_unmatched(truth, pred, half_widths)) / wanted;
  return precision + recall > 0 ? 2 * precision * recall / (precision + recall) : 0;
}

}  // namespace

JAndF j_and_f(Object pred, Object truth) {
  // All the work is done in the box around both, with a pixel to spare where the frame has one.
  const std::ptrdiff_t height = truth.mask.height, width = truth.mask.width;
  Crop box{width, height, 0, 0};
  for (const Object object : {pred, truth}) {
    each_run(object,
             [&](auto run) { box = enclosing(box, {run.begin, run.y, run.end, run.y + 1}); });
  }
  if (box.x2 == 0) return {1, 1};
  const Crop crop{box.x1 - (box.x1 > 0), box.y1 - (box.y1 > 0), box.x2 + (box.x2 < width),
                  box.y2 + (box.y2 < height)};
  const BitMap ours = cropped(pred, crop), theirs = cropped(truth, crop);
  const double shared = count_shared(ours, theirs);
  const std::ptrdiff_t radius = std::ceil(0.008 * std::sqrt(height * height + width * width));
  return {shared / (count(ours) + count(theirs) - shared),
          boundary_f(boundary(ours), boundary(theirs), radius)};
}

}  // namespace regionkit::foreground
