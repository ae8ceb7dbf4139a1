#include "regionkit/foreground/hce/correction_effort.hpp"

#include <algorithm>
#include <cstdlib>

#include "regionkit/foreground/hce/outlines.hpp"
#include "regionkit/foreground/runs.hpp"

namespace regionkit::foreground {
namespace {

// Adds each pixel's four neighbours, where they are `allowed`.
BitMap grown(BitMap map, const BitMap& allowed, int times, Pacer& pacer) {
  for (int time = 0; time < times; ++time) {
    map = shaped_like(map, [&](auto y, auto i) {
      const std::uint64_t* word = map.row(y) + i;
      return (*word | west_of(word) | east_of(word) | map.row(y - 1)[i] | map.row(y + 1)[i]) &
             allowed.row(y)[i];
    });
    pacer.did(map.height() * map.words());
  }
  return map;
}

// Takes out of `to_cut` the stretches of an outline that lie in it.
std::vector<std::vector<Point>> take_cuts(std::span<const Point> outline, BitMap& to_cut) {
  std::vector<std::vector<Point>> cuts;
  bool is_cutting = false;
  for (const Point point : outline) {
    const bool was_cutting = std::exchange(is_cutting, to_cut.at(point.y, point.x));
    if (is_cutting && !was_cutting) cuts.emplace_back();
    if (is_cutting) cuts.back().push_back(point), to_cut.clear(point.y, point.x);
  }
  if (cuts.size() > 1) {
    const Point first = cuts.front().front(), last = cuts.back().back();
    if (std::abs(first.x - last.x) <= 1 && std::abs(first.y - last.y) <= 1) {
      // The authors' code joins the first stretch on backwards, and published scores include that.
      cuts.back().insert(cuts.back().end(), cuts.front().rbegin(), cuts.front().rend());
      cuts.erase(cuts.begin());
    }
  }
  return cuts;
}

// The clicks that remove the `wrong` regions, whose outlines must be drawn where they are `to_cut`.
std::int64_t clicks(const BitMap& wrong, BitMap to_cut, double tolerance, Pacer& pacer) {
  const Runs runs(wrong);
  const Components regions = components(runs, Touching::by_corners_too);
  std::vector<bool> is_whole(regions.all.size(), true);
  std::vector<Point> outline;
  std::int64_t corners = 0;
  const auto follow = [&](Point start, bool is_hole) {
    trace_outline(wrong, start, is_hole, outline);
    pacer.did(outline.size());
    for (const auto& cut : take_cuts(outline, to_cut)) {
      corners += count_corners(cut, tolerance, pacer);
      is_whole[regions.of_run[runs.number(runs.after(start.y, start.x).front())]] = false;
    }
  };

  // Outlines may share pixels, so their order matters. OpenCV lists holes from the last.
  for (const Component& region : regions.all) follow({region.first_x, region.box.y1}, false);
  const auto gaps = components(Runs(~wrong), Touching::by_sides).all;
  std::for_each(gaps.rbegin(), gaps.rend(), [&](const Component& gap) {
    const auto [left, top, right, bottom] = gap.box;
    if (left > 0 && top > 0 && right < wrong.width() && bottom < wrong.height()) {
      follow({gap.first_x - 1, top}, true);
    }
  });
  return corners + std::ranges::count(is_whole, true);
}

}  // namespace

std::int64_t correction_effort(const BitMap& pred, const BitMap& truth, const BitMap& skeleton,
                               int relax, double tolerance, Pacer& pacer) {
  const BitMap not_pred = ~pred, not_truth = ~truth, all = pred | not_pred;
  const BitMap deep = ~grown(not_pred & not_truth, all, relax, pacer);
  const BitMap extra = grown(deep & not_truth, not_truth, relax, pacer) & pred;
  const BitMap missed =
      (grown(deep & not_pred, not_pred, relax, pacer) & truth) | (skeleton & not_pred);
  const BitMap object = (pred & truth) | missed;
  return clicks(extra, grown(object, all, 1, pacer), tolerance, pacer) +
         clicks(missed, grown(~(object | extra), all, 1, pacer), tolerance, pacer);
}

}  // namespace regionkit::foreground
