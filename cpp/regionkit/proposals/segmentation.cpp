#include "regionkit/proposals/segmentation.hpp"

#include <algorithm>
#include <bit>

#include "regionkit/base/disjoint_sets.hpp"

namespace regionkit::proposals {
namespace {

using std::int32_t;
using std::size_t;

// A region's tag is its merge threshold, as a float's bits, which sort as the float does.
using Regions = TaggedSets<int32_t>;

struct Link {
  int32_t a, b;
  float weight;
};

// Visits, in order, the links 0..count-1 that may have their ends in two regions, giving the roots.
//
// Whether a link lies within one region cannot be predicted, so a batch is first filtered without
// branches. In a large image the parents are not in the cache, so they are prefetched.
template <bool is_large>
[[gnu::always_inline]] inline void visit_crossing(Regions& regions, size_t count, auto link_at,
                                                  auto visit) {
  constexpr size_t batch = 48;
  Link crossing[batch];
  for (size_t start = 0; start < count; start += batch) {
    size_t kept = 0;
    for (size_t i = start; i < std::min(start + batch, count); ++i) {
      if (is_large && i + 2 * batch < count) {
        const Link far = link_at(i + 2 * batch), near = link_at(i + batch);
        regions.prefetch_parent(far.a), regions.prefetch_parent(far.b);
        regions.prefetch_grandparent(near.a), regions.prefetch_grandparent(near.b);
      }
      const Link link = link_at(i);
      const int32_t a = regions.ancestor(link.a), b = regions.ancestor(link.b);
      regions.prefetch_root(a), regions.prefetch_root(b);
      crossing[kept] = {a, b, link.weight};
      kept += a != b;
    }
    for (size_t i = 0; i < kept; ++i) {
      visit(regions.find(crossing[i].a), regions.find(crossing[i].b), crossing[i].weight);
    }
  }
}

template <bool is_large>
Regions merge_pixels(const PixelGraph& graph, float k, int32_t min_size, bool strict) {
  const auto tag_for = [strict](float limit) { return std::bit_cast<int32_t>(limit) - strict; };
  Regions regions(graph.nodes(), tag_for(k + 0));  // adding 0 clears the sign of -0
  const auto either_is_small = [&](int32_t a, int32_t b) {
    return (a != b) & (std::min(regions.size(a), regions.size(b)) < min_size);
  };

  // Only the refused edges that touch a small region can matter in the second pass.
  struct Ends {
    int32_t a, b;
  };
  const Buffer<Ends> refused(graph.edges.size());
  size_t refusals = 0;
  const auto edge_at = [&](size_t i) {
    const Edge edge = graph.edges[i];
    return Link{graph.from(edge), graph.to(edge), edge.weight};
  };
  visit_crossing<is_large>(
      regions, graph.edges.size(), edge_at, [&](int32_t a, int32_t b, float weight) {
        if ((a != b) &
            (std::bit_cast<int32_t>(weight) <= std::min(regions.tag(a), regions.tag(b)))) {
          const int32_t size = regions.size(a) + regions.size(b);
          regions.tag(regions.join(a, b)) = tag_for(weight + k / size);
        } else {
          refused[refusals] = {a, b};
          refusals += either_is_small(a, b);
        }
      });

  const auto refused_at = [&](size_t i) { return Link{refused[i].a, refused[i].b, 0}; };
  visit_crossing<is_large>(regions, refusals, refused_at, [&](int32_t a, int32_t b, float) {
    if (either_is_small(a, b)) regions.join(a, b);
  });
  return regions;
}

}  // namespace

Segmentation segment(const PixelGraph& graph, float k, int32_t min_size, bool strict) {
  const int32_t pixels = graph.height * graph.width;
  Regions regions =
      (pixels > 1 << 19 ? merge_pixels<true> : merge_pixels<false>)(graph, k, min_size, strict);

  // A root's tag is now reused for its label, as -2 - label: no threshold's tag is below -1.
  Buffer<int32_t> labels(pixels);
  int32_t count = 0;
  for (int32_t y = 0; y < graph.height; ++y) {
    int32_t* row = &labels[y * graph.width];
    const int32_t first = first_node(y, graph.width), width = graph.width;
    for (int32_t x = 0; x < width; ++x) {
      if (graph.valid && !graph.valid[y * width + x]) {
        row[x] = -1;
        continue;
      }
      int32_t& tag = regions.tag(regions.find(regions.ancestor(first + strip * x)));
      if (tag > -2) tag = -2 - count++;
      row[x] = -2 - tag;
    }
  }
  return {graph.height, graph.width, count, std::move(labels)};
}

}  // namespace regionkit::proposals
