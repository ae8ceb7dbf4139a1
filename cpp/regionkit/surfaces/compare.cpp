#include "regionkit/surfaces/compare.hpp"

#include "regionkit/base/heap.hpp"

namespace regionkit::surfaces {
namespace {

// Compares one region after another, in the same memory.
class RegionComparer {
 public:
  RegionComparer(const Settings& settings, Pacer& pacer)
      : settings_(settings),
        areas_(settings.uses_corners ? patch_areas(settings.spacing) : PatchAreas{}),
        finder_(settings.shape, settings.axes, settings.spacing, areas_, pacer) {}

  Comparison compare(const Region& region, double tolerance) {
    Comparison result{};
    for (const Strip& strip : region.pred) result.voxels[0] += std::popcount(strip.bits);
    for (const Strip& strip : region.truth) result.voxels[1] += std::popcount(strip.bits);
    if (region.pred.empty() || region.truth.empty()) return result;

    Extent extent;
    extent.add(region.pred);
    extent.add(region.truth);
    const GridLayout layout = finder_.layout(extent);
    inside_.draw(region.pred, layout);
    for (const Strip& strip : region.truth) {
      result.shared_voxels += std::popcount(strip.bits & inside_[layout.index(strip.place())]);
    }
    find_surface(region.pred, layout, surfaces_[0]);
    inside_.erase(region.pred, layout);
    inside_.draw(region.truth, layout);
    find_surface(region.truth, layout, surfaces_[1]);
    inside_.erase(region.truth, layout);

    measure(layout, tolerance, result);
    for (Surface& surface : surfaces_) surface.clear(layout);
    return result;
  }

 private:
  void find_surface(const Strips& voxels, const GridLayout& layout, Surface& surface) const {
    if (settings_.uses_corners)
      return find_border_corners(voxels, inside_, layout, areas_, surface);
    find_border_voxels(voxels, inside_, layout, settings_.connectivity, surface);
  }

  void measure(const GridLayout& layout, double tolerance, Comparison& result) {
    const std::array<double, 2> shares = settings_.shares;
    const double lowest = std::min(shares[0], shares[1]);
    const double weights[] = {surfaces_[0].weight, surfaces_[1].weight};
    std::vector<Percentiles> percentiles{{weights[0], lowest}, {weights[1], lowest}};
    if (settings_.pools) percentiles = {{weights[0] + weights[1], lowest}};

    for (const int side : {0, 1}) {
      result.distances[side] = finder_.measure(surfaces_[side], surfaces_[1 - side], layout,
                                               tolerance, percentiles[side % percentiles.size()]);
    }
    for (const int side : {0, 1}) {
      Percentiles& own = percentiles[side % percentiles.size()];
      const auto at = [&](double share) {
        return settings_.uses_corners ? own.covering(share) : own.interpolated(share);
      };
      double* found = result.percentiles[side];
      found[0] = at(shares[0]);
      found[1] = shares[1] == shares[0] ? found[0] : at(shares[1]);
    }
  }

  const Settings& settings_;
  const PatchAreas areas_;
  DistanceFinder finder_;
  BitGrid inside_;
  Surface surfaces_[2];
};

}  // namespace

std::optional<std::vector<Comparison>> compare(const Labels& pred, const Labels& truth,
                                               const Settings& settings, Pacer& pacer) {
  keep_freed_memory();
  RegionComparer comparer(settings, pacer);
  const std::size_t count = settings.tolerances.size();
  std::vector<Comparison> results;
  do {
    const auto regions = find_regions(pred, truth, settings.shape, results.size(), count, pacer);
    if (!regions) return {};
    for (const Region& region : *regions) {
      results.push_back(comparer.compare(region, settings.tolerances[results.size()]));
    }
  } while (results.size() < count);
  return results;
}

}  // namespace regionkit::surfaces
