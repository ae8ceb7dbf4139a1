#include "regionkit/proposals/segmentation.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "regionkit/base/disjoint_sets.hpp"

namespace regionkit::proposals {
namespace {

using std::int32_t;
using std::size_t;

struct Link {
  int32_t a, b;
  float weight;
};

// Visits, in order, each of the links 0..count-1 that has its ends in two sets, giving their roots.
//
// Whether a link lies within one set cannot be predicted, and its pixels are seldom in the cache.
// So a batch is first sifted without branches, while the memory that comes next is fetched.
void visit_crossing(DisjointSets& sets, size_t count, auto link_at, auto prefetch, auto visit) {
  constexpr size_t batch = 64;
  Link crossing[batch];
  for (size_t start = 0; start < count; start += batch) {
    size_t kept = 0;
    for (size_t i = start; i < std::min(start + batch, count); ++i) {
      const Link later = link_at(std::min(i + batch, count - 1)), link = link_at(i);
      sets.prefetch_parent(later.a), sets.prefetch_parent(later.b);
      const int32_t a = sets.ancestor(link.a), b = sets.ancestor(link.b);
      prefetch(a), prefetch(b);
      crossing[kept] = {a, b, link.weight};
      kept += a != b;
    }
    for (size_t i = 0; i < kept; ++i) {
      const int32_t a = sets.find(crossing[i].a), b = sets.find(crossing[i].b);
      if (a != b) visit(a, b, crossing[i].weight);
    }
  }
}

// Returns the refused links that touch a small region: no other can matter later.
std::vector<Link> join_similar(const PixelGraph& graph, DisjointSets& sets, float k,
                               int32_t min_size, bool strict) {
  const Buffer<float> limits(graph.height * graph.width);
  std::fill(limits.begin(), limits.end(), k);
  std::vector<Link> refused;
  const auto link_at = [&](size_t i) {
    const Edge edge = graph.edges[i];
    return Link{graph.from(edge), graph.to(edge), edge.weight};
  };
  const auto prefetch = [&](int32_t root) {
    sets.prefetch_size(root);
    __builtin_prefetch(&limits[root]);
  };
  visit_crossing(sets, graph.edges.size(), link_at, prefetch,
                 [&](int32_t a, int32_t b, float weight) {
                   const float limit = std::min(limits[a], limits[b]);
                   if (strict ? weight < limit : weight <= limit) {
                     const int32_t size = sets.size(a) + sets.size(b);
                     limits[sets.join(a, b)] = weight + k / size;
                   } else if (std::min(sets.size(a), sets.size(b)) < min_size) {
                     refused.push_back({a, b, weight});
                   }
                 });
  return refused;
}

void join_small(const std::vector<Link>& links, DisjointSets& sets, int32_t min_size) {
  const auto link_at = [&](size_t i) { return links[i]; };
  const auto prefetch = [&](int32_t root) { sets.prefetch_size(root); };
  visit_crossing(sets, links.size(), link_at, prefetch, [&](int32_t a, int32_t b, float) {
    if (std::min(sets.size(a), sets.size(b)) < min_size) sets.join(a, b);
  });
}

}  // namespace

Segmentation segment(const PixelGraph& graph, float k, int32_t min_size, bool strict) {
  const int32_t pixels = graph.height * graph.width;
  DisjointSets sets(pixels);
  join_small(join_similar(graph, sets, k, min_size, strict), sets, min_size);

  Buffer<int32_t> labels(pixels);
  std::fill(labels.begin(), labels.end(), -1);
  int32_t regions = 0;
  for (int32_t pixel = 0; pixel < pixels; ++pixel) {
    int32_t& label = labels[sets.find(sets.ancestor(pixel))];
    if (label < 0) label = regions++;
    labels[pixel] = label;
  }
  return {graph.height, graph.width, regions, std::move(labels)};
}

}  // namespace regionkit::proposals
