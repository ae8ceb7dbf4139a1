#include "regionkit/proposals/segmentation.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "regionkit/base/disjoint_sets.hpp"

namespace regionkit::proposals {
namespace {

using std::int32_t;

struct Pair {
  int32_t a, b;
};

}  // namespace

Segmentation segment(const PixelGraph& graph, float k, int32_t min_size, bool strict) {
  const int32_t pixels = graph.height * graph.width;
  DisjointSets sets(pixels);
  std::vector<float> limits(pixels, k);
  std::vector<Pair> refused;
  for (const Edge edge : graph.edges) {
    const int32_t a = sets.find(graph.from(edge)), b = sets.find(graph.to(edge));
    if (a == b) continue;
    const float limit = std::min(limits[a], limits[b]);
    if (strict ? edge.weight < limit : edge.weight <= limit) {
      const int32_t root = sets.join(a, b);
      limits[root] = edge.weight + k / sets.size(root);
    } else if (std::min(sets.size(a), sets.size(b)) < min_size) {
      refused.push_back({a, b});
    }
  }
  for (const Pair pair : refused) {
    const int32_t a = sets.find(pair.a), b = sets.find(pair.b);
    if (a != b && std::min(sets.size(a), sets.size(b)) < min_size) sets.join(a, b);
  }
  Segmentation result{graph.height, graph.width, 0, Buffer<int32_t>(pixels)};
  std::ranges::fill(result.labels, -1);
  for (int32_t pixel = 0; pixel < pixels; ++pixel) {
    int32_t& label = result.labels[sets.find(pixel)];
    if (label < 0) label = result.regions++;
    result.labels[pixel] = label;
  }
  return result;
}

}  // namespace regionkit::proposals
