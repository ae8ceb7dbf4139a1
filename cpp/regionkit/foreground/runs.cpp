#include "regionkit/foreground/runs.hpp"

#include <algorithm>
#include <bit>

#include "regionkit/base/disjoint_sets.hpp"

namespace regionkit::foreground {

Runs::Runs(const BitMap& map) : first_(map.height() + 1) {
  runs_.reserve(2 * map.height());
  for (std::ptrdiff_t y = 0; y < map.height(); ++y) {
    const std::uint64_t* row = map.row(y);
    bool in_run = false;
    // The clear word past the edge ends a run that reaches it.
    for (std::ptrdiff_t i = 0; i <= map.width() / 64; ++i) {
      for (auto edges = row[i] ^ west_of(row + i); edges; edges &= edges - 1) {
        const std::uint32_t x = 64 * i + std::countr_zero(edges);
        (in_run ? runs_.back().end : runs_.emplace_back().begin) = x;
        in_run = !in_run;
      }
    }
    first_[y + 1] = runs_.size();
  }
}

std::span<const Span> Runs::after(std::ptrdiff_t y, std::uint32_t x) const {
  const auto row = in_row(y);
  return {std::ranges::upper_bound(row, x, {}, &Span::end), row.end()};
}

Components components(const Runs& runs, Touching touching) {
  const std::uint32_t reach = touching == Touching::by_corners_too;
  DisjointSets sets(runs.size());
  for (std::ptrdiff_t y = 1; y < runs.height(); ++y) {
    const auto upper = runs.in_row(y - 1), lower = runs.in_row(y);
    for (auto a = upper.begin(), b = lower.begin(); a != upper.end() && b != lower.end();) {
      if (a->begin < b->end + reach && b->begin < a->end + reach) {
        const auto one = sets.find(runs.number(*a)), other = sets.find(runs.number(*b));
        if (one != other) sets.join(one, other);
      }
      ++(a->end < b->end ? a : b);
    }
  }

  Components found{{}, std::vector<std::int32_t>(runs.size(), -1)};
  for (std::int32_t y = 0; y < runs.height(); ++y) {
    for (const Span& run : runs.in_row(y)) {
      const Box<std::int32_t> box{std::int32_t(run.begin), y, std::int32_t(run.end), y + 1};
      std::int32_t& place = found.of_run[sets.find(runs.number(run))];
      if (place < 0) {
        place = found.all.size();
        found.all.push_back({box, box.x1, 0});
      }
      found.of_run[runs.number(run)] = place;
      found.all[place].box = enclosing(found.all[place].box, box);
      found.all[place].area += box.width();
    }
  }
  return found;
}

}  // namespace regionkit::foreground
