#include "regionkit/proposals/pixel_graph.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "regionkit/base/heap.hpp"
#include "regionkit/proposals/kernels/blur.hpp"

namespace regionkit::proposals {
namespace {

using std::ptrdiff_t;
using std::uint32_t;

// The weight of an edge that would leave the image. Its bits are above those of any distance.
constexpr float no_edge = std::bit_cast<float>(0x7fffffff);

// The colour distances between neighbouring pixels of the blurred image. Each row has `width`
// weights in each of the first 2 or 4 directions: right, down, down-right and down-left.
Buffer<float> edge_weights(const AnyImage& image, const Blur& blur, int directions,
                           const std::uint8_t* mask) {
  constexpr std::pair<int, int> offsets[] = {{1, 0}, {0, 1}, {1, 1}, {-1, 1}};
  const auto distances = simd::kernels<simd::BlurKernels>().distances;
  const auto [data, height, width, channels] = shape_of(image);
  Buffer<float> weights(height * width * directions);
  BlurredRows rows(image, blur);
  // With a mask, the blur is a weighted mean of the valid pixels alone.
  std::optional<BlurredRows> mask_rows;
  if (mask) {
    mask_rows.emplace(ImageView<const std::uint8_t>{mask, height, width},
                      Blur{blur.sigma, blur.radius, blur.repeats_edge});
  }
  const Buffer<double> shares(width);
  const auto read = [&](double* planes) {
    rows.next(planes);
    if (!mask) return;
    mask_rows->next(shares.begin());
    for (std::size_t at = 0; at < shape_of(image).channels * shares.size(); ++at) {
      if (const double share = shares[at % shares.size()]; share > 0) planes[at] /= share;
    }
  };
  const Buffer<double> two_rows(2 * channels * width);
  double *row = &two_rows[0], *below = &two_rows[channels * width];
  read(row);
  for (ptrdiff_t y = 0; y < height; ++y, std::swap(row, below)) {
    const bool is_last = y + 1 == height;
    if (!is_last) read(below);
    float* out = &weights[y * directions * width];
    std::fill_n(out, directions * width, no_edge);
    for (int direction = 0; direction < (is_last ? 1 : directions); ++direction) {
      const auto [dx, dy] = offsets[direction];
      const ptrdiff_t x = dx < 0;
      distances(row + x, (dy ? below : row) + x + dx, channels, width, out + direction * width + x,
                width - (dx != 0));
      for (ptrdiff_t at = x; mask && at < x + width - (dx != 0); ++at) {
        const std::uint8_t* valid = mask + y * width + at;
        if (!valid[0] || !valid[dy * width + dx]) out[direction * width + at] = no_edge;
      }
    }
  }
  return weights;
}

// A radix sort of floats that are not negative, and so sort as their bits do. The upper bits pick a
// bucket, which is small enough to sort within the cache by the two digits that remain.
template <int digit_bits>
struct Radix {
  static constexpr uint32_t digits = 1 << digit_bits, buckets = 1 << (31 - 2 * digit_bits);

  static uint32_t bits(float weight) { return std::bit_cast<uint32_t>(weight); }
  static uint32_t bucket(float weight) { return bits(weight) >> 2 * digit_bits & (buckets - 1); }
  static uint32_t high(Edge edge) { return bits(edge.weight) >> digit_bits & (digits - 1); }
  static uint32_t low(Edge edge) { return bits(edge.weight) & (digits - 1); }
};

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
Buffer<Edge> sorted_by(const Buffer<float>& weights, uint32_t height, uint32_t width) {
  constexpr uint32_t buckets = Radix::buckets, last = buckets - 1;  // which takes only `no_edge`
  constexpr auto bucket = Radix::bucket;
  std::vector<uint32_t> next(buckets);
  for (const float weight : weights) ++next[bucket(weight)];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0u);

  Buffer<Edge> edges(next[last]);
  for (uint32_t y = 0; y < height; ++y) {
    const float* row = &weights[y * directions * width];
    const uint32_t first = first_node(y, width);
    for (uint32_t x = 0; x < width; ++x) {
      for (uint32_t direction = 0; direction < directions; ++direction) {
        const float weight = row[direction * width + x];
        if (bucket(weight) == last) continue;
        edges[next[bucket(weight)]++] = {weight, 4 * (first + strip * x) + direction};
      }
    }
  }

  std::vector<Edge> spare;
  for (uint32_t b = 0, start = 0; b < last; start = next[b++]) {
    if (next[b] > start + 1) sort_bucket<Radix>({&edges[start], next[b] - start}, spare);
  }
  return edges;
}

// A large image needs many buckets for each to fit in the cache; a photo is faster with fewer.
template <uint32_t directions>
Buffer<Edge> sorted_edges(const AnyImage& image, const Blur& blur, const std::uint8_t* mask) {
  keep_freed_memory();
  const Buffer<float> weights = edge_weights(image, blur, directions, mask);
  const auto sort =
      weights.size() > 1 << 20 ? sorted_by<directions, Radix<8>> : sorted_by<directions, Radix<10>>;
  return sort(weights, shape_of(image).height, shape_of(image).width);
}

}  // namespace

PixelGraph::PixelGraph(const AnyImage& image, const Blur& blur, bool diagonals,
                       const std::uint8_t* mask)
    : height(shape_of(image).height),
      width(shape_of(image).width),
      valid(mask),
      edges(diagonals ? sorted_edges<4>(image, blur, mask) : sorted_edges<2>(image, blur, mask)) {
  for (std::int32_t y = 0; y < strip; ++y) {
    const std::int32_t down = first_node(y + 1, width) - first_node(y, width);
    std::ranges::copy(std::array{strip, down, down + strip, down - strip}, &offsets_[4 * y]);
  }
}

}  // namespace regionkit::proposals
