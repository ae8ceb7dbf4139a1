#include "regionkit/proposals/pixel_graph.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "regionkit/base/heap.hpp"
#include "regionkit/simd/blur.hpp"

namespace regionkit::proposals {
namespace {

using std::ptrdiff_t;
using std::uint32_t;

// Floats that are not negative sort as their bits do. The upper bits pick a bucket, which is small
// enough to sort within the cache by the two digits that remain.
template <int digit_bits>
struct Radix {
  static constexpr uint32_t digits = 1 << digit_bits, buckets = 1 << (31 - 2 * digit_bits);

  static uint32_t bits(float weight) { return std::bit_cast<uint32_t>(weight); }
  static uint32_t bucket(float weight) { return bits(weight) >> 2 * digit_bits & (buckets - 1); }
  static uint32_t high(Edge edge) { return bits(edge.weight) >> digit_bits & (digits - 1); }
  static uint32_t low(Edge edge) { return bits(edge.weight) & (digits - 1); }
};

// Marks the edges that would leave the image; no distance reaches the last bucket.
const float absent = std::bit_cast<float>(0x7fffffff);

// The weights of each row's edges, one direction after another.
Buffer<float> edge_weights(BlurredRows& rows, int directions) {
  const ptrdiff_t width = rows.width;
  const auto measure = [&](const double* a, const double* b, float* out, ptrdiff_t size) {
    simd::kernels<simd::BlurKernels>().distances(a, b, rows.channels, width, out, size);
  };
  Buffer<float> weights(rows.height * directions * width);
  std::vector<double> row(rows.channels * width), below(row.size());
  rows.next(row.data());
  for (ptrdiff_t y = 0; y < rows.height; ++y, row.swap(below)) {
    float* out = &weights[y * directions * width];
    std::fill_n(out, directions * width, absent);
    measure(row.data(), row.data() + 1, out, width - 1);
    if (y + 1 == rows.height) break;
    rows.next(below.data());
    measure(row.data(), below.data(), out + width, width);
    if (directions == 2) continue;
    measure(row.data(), below.data() + 1, out + 2 * width, width - 1);
    measure(row.data() + 1, below.data(), out + 3 * width + 1, width - 1);
  }
  return weights;
}

void insertion_sort(std::span<Edge> edges) {
  for (std::size_t i = 1; i < edges.size(); ++i) {
    const Edge edge = edges[i];
    std::size_t at = i;
    for (; at > 0 && edge.weight < edges[at - 1].weight; --at) edges[at] = edges[at - 1];
    edges[at] = edge;
  }
}

template <class Radix>
void sort_bucket(std::span<Edge> edges, std::vector<Edge>& spare) {
  if (edges.size() < Radix::digits / 12) return insertion_sort(edges);
  if (std::ranges::is_sorted(edges, {}, &Edge::weight)) return;
  constexpr auto low = Radix::low, high = Radix::high;
  uint32_t next_low[Radix::digits] = {}, next_high[Radix::digits] = {};
  for (const Edge edge : edges) ++next_low[low(edge)], ++next_high[high(edge)];
  for (uint32_t digit = 0, lows = 0, highs = 0; digit < Radix::digits; ++digit) {
    lows += std::exchange(next_low[digit], lows);
    highs += std::exchange(next_high[digit], highs);
  }
  if (spare.size() < edges.size()) spare.resize(edges.size());
  for (const Edge edge : edges) spare[next_low[low(edge)]++] = edge;
  for (const Edge edge : std::span(spare).first(edges.size())) {
    edges[next_high[high(edge)]++] = edge;
  }
}

template <uint32_t directions, class Radix>
Buffer<Edge> sorted_by(BlurredRows& rows) {
  constexpr uint32_t buckets = Radix::buckets;
  constexpr auto bucket = Radix::bucket;
  const Buffer<float> weights = edge_weights(rows, directions);
  std::vector<uint32_t> next(buckets);
  for (const float weight : weights) ++next[bucket(weight)];
  uint32_t count = 0;
  for (uint32_t b = 0; b + 1 < buckets; ++b) count += std::exchange(next[b], count);

  Buffer<Edge> edges(count);
  const uint32_t width = rows.width, height = rows.height;
  for (uint32_t y = 0; y < height; ++y) {
    const float* row = &weights[y * directions * width];
    const uint32_t first = first_node(y, width);
    for (uint32_t x = 0; x < width; ++x) {
      for (uint32_t direction = 0; direction < directions; ++direction) {
        const float weight = row[direction * width + x];
        if (bucket(weight) == buckets - 1) continue;
        edges[next[bucket(weight)]++] = {weight, 4 * (first + strip * x) + direction};
      }
    }
  }

  std::vector<Edge> spare;
  for (uint32_t b = 0, start = 0; start < count; start = next[b++]) {
    if (next[b] > start + 1) sort_bucket<Radix>({&edges[start], next[b] - start}, spare);
  }
  return edges;
}

// Many buckets keep those of a large image in the cache, but cost a small one more than its edges.
template <uint32_t directions>
Buffer<Edge> sorted_edges(BlurredRows& rows) {
  keep_freed_memory();
  const bool is_large = rows.height * rows.width * directions > 1 << 20;
  return is_large ? sorted_by<directions, Radix<8>>(rows) : sorted_by<directions, Radix<10>>(rows);
}

}  // namespace

PixelGraph::PixelGraph(BlurredRows rows, bool diagonals)
    : height(rows.height),
      width(rows.width),
      edges(diagonals ? sorted_edges<4>(rows) : sorted_edges<2>(rows)) {
  for (std::int32_t y = 0; y < strip; ++y) {
    const std::int32_t down = first_node(y + 1, width) - first_node(y, width);
    std::ranges::copy(std::array{strip, down, down + strip, down - strip}, &steps_[4 * y]);
  }
}

}  // namespace regionkit::proposals
