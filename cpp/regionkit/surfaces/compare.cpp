#include "regionkit/surfaces/compare.hpp"

#include "regionkit/base/heap.hpp"

namespace regionkit::surfaces {
namespace {

double count_voxels(const Strips& strips) {
  std::int64_t count = 0;
  for (const Strip& strip : strips) count += std::popcount(strip.bits);
  return static_cast<double>(count);
}

Comparison compare_region(Region region, double tolerance, const Settings& settings,
                          const PatchAreas& areas, DistanceFinder& finder) {
  Comparison result{};
  result.voxels[0] = count_voxels(region.pred);
  result.voxels[1] = count_voxels(region.truth);
  if (region.pred.empty() || region.truth.empty()) return result;

  Extent extent;
  extent.add(region.pred);
  extent.add(region.truth);
  const GridLayout layout = finder.layout(extent);
  Surface surfaces[2];
  for (const int side : {0, 1}) {
    const Strips& voxels = side ? region.truth : region.pred;
    const BitGrid inside = grid_of(voxels, layout);
    surfaces[side] = settings.uses_corners
                         ? border_corners(voxels, inside, layout, areas)
                         : border_voxels(voxels, inside, layout, settings.connectivity);
    if (side) break;
    for (const Strip& strip : region.truth) {
      result.shared_voxels += std::popcount(strip.bits & inside[layout.index(strip.place())]);
    }
  }

  const double lowest = std::min(settings.shares[0], settings.shares[1]);
  std::vector<Percentiles> percentiles;
  if (settings.pools) {
    percentiles = {{surfaces[0].weight + surfaces[1].weight, lowest}};
  } else {
    percentiles = {{surfaces[0].weight, lowest}, {surfaces[1].weight, lowest}};
  }
  for (const int side : {0, 1}) {
    result.distances[side] = finder.measure(surfaces[side], surfaces[1 - side], layout, tolerance,
                                            percentiles[side % percentiles.size()]);
  }
  for (const int side : {0, 1}) {
    Percentiles& own = percentiles[side % percentiles.size()];
    const auto at = [&](double share) {
      return settings.uses_corners ? own.covering(share) : own.interpolated(share);
    };
    double* found = result.percentiles[side];
    found[0] = at(settings.shares[0]);
    found[1] = settings.shares[1] == settings.shares[0] ? found[0] : at(settings.shares[1]);
  }
  return result;
}

}  // namespace

std::optional<std::vector<Comparison>> compare(const Labels& pred, const Labels& truth,
                                               const Settings& settings, Pacer& pacer) {
  keep_freed_memory();
  const PatchAreas areas = settings.uses_corners ? patch_areas(settings.spacing) : PatchAreas{};
  DistanceFinder finder(settings.shape, settings.axes, settings.spacing, areas, pacer);
  const std::size_t count = settings.tolerances.size();
  std::vector<Comparison> results;
  do {
    auto regions = find_regions(pred, truth, settings.shape, results.size(), count, pacer);
    if (!regions) return {};
    for (Region& region : *regions) {
      const double tolerance = settings.tolerances[results.size()];
      results.push_back(compare_region(std::move(region), tolerance, settings, areas, finder));
    }
  } while (results.size() < count);
  return results;
}

}  // namespace regionkit::surfaces
