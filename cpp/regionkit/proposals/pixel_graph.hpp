// The edges between neighbouring pixels of a blurred image, in rising order of colour distance.
// Equal edges stay in raster order. One graph serves every scale of segmentation.
#pragma once

#include <array>
#include <cstdint>

#include "regionkit/base/buffer.hpp"
#include "regionkit/proposals/blur.hpp"

namespace regionkit::proposals {

constexpr std::ptrdiff_t max_pixels = 1 << 28;

// Pixels are numbered column by column within strips of a few rows, so that neighbours in any
// direction tend to share a cache line.
constexpr std::int32_t strip = 4;
inline std::int32_t first_node(std::int32_t y, std::int32_t width) {
  return y / strip * strip * width + y % strip;
}

struct Edge {
  float weight;
  std::uint32_t place;  // 4 * node + direction: right, down, down-right, down-left
};

class PixelGraph {
 public:
  // The image is finite and has at most `max_pixels`.
  //
  // A mask has a byte for each pixel: 1, or 0 for one that has no edges and is left out of the
  // blur. The image is 0 there.
  PixelGraph(const AnyImage& image, const Blur& blur, bool diagonals,
             const std::uint8_t* mask = nullptr);

  std::int32_t from(Edge edge) const { return edge.place / 4; }
  std::int32_t to(Edge edge) const { return from(edge) + offsets_[edge.place % (4 * strip)]; }
  std::int32_t nodes() const { return (height + strip - 1) / strip * strip * width; }

  const std::int32_t height, width;
  const std::uint8_t* const valid;  // the mask, or null
  const Buffer<Edge> edges;

 private:
  std::array<std::int32_t, 4 * strip> offsets_;  // to a neighbour, by row in strip and direction
};

}  // namespace regionkit::proposals
