#include "regionkit/proposals/strategies.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "regionkit/proposals/contours.hpp"
#include "regionkit/proposals/shrink.hpp"
#include "regionkit/proposals/texture.hpp"

namespace regionkit::proposals {
namespace {

using Indices = std::vector<std::int32_t>;

constexpr int color_bins = 25;
constexpr double smallest_side = 32;

template <class Key, class Value>
const Value& cached(std::map<Key, Value>& cache, const Key& key, auto make) {
  const auto found = cache.find(key);
  return (found == cache.end() ? cache.emplace(key, make()).first : found)->second;
}

class TreeBuilder {
 public:
  TreeBuilder(const std::vector<Strategy>& strategies, const TreeVisitor& visit)
      : strategies_(strategies), visit_(visit) {}

  void build(ByteView photo) {
    Indices all(strategies_.size());
    std::iota(all.begin(), all.end(), 0);
    const double limit = std::sqrt(photo.pixels()) / smallest_side;
    const auto factor_of = [&](const auto& s) { return std::max(std::min(s.shrink, limit), 1.0); };
    for (const auto& [factor, group] : grouped(all, factor_of)) {
      factor > 1 ? build_at_size(shrink(photo, factor), group) : build_at_size(photo, group);
    }
  }

 private:
  template <class KeyOf, class Key = std::invoke_result_t<KeyOf, Strategy>>
  std::map<Key, Indices> grouped(const Indices& indices, KeyOf key_of) const {
    std::map<Key, Indices> groups;
    for (const std::int32_t index : indices) groups[key_of(strategies_[index])].push_back(index);
    return groups;
  }

  void build_at_size(ByteView photo, const Indices& indices) {
    const ByteImage strengths = contours(converted(photo, ColorSpace::lab));
    const auto graph_key = [](const Strategy& s) {
      return std::tuple(s.color_space, s.sigma, s.diagonals);
    };
    const auto regions_key = [](const Strategy& s) { return std::pair(s.k, s.min_size); };
    for (const auto& [key, group] : grouped(indices, graph_key)) {
      const auto [space, sigma, diagonals] = key;
      images_.clear(), textures_.clear();
      const Blur blur{sigma, static_cast<int>(4 * sigma + 0.5)};
      const PixelGraph graph(image(photo, space), blur, diagonals);
      for (const auto& [scale, alike] : grouped(group, regions_key)) {
        const auto regions =
            std::make_shared<Segmentation>(segment(graph, scale.first, scale.second, true));
        build_from(regions, photo, strengths, alike);
      }
    }
  }

  void build_from(const std::shared_ptr<Segmentation>& regions, ByteView photo, ByteView strengths,
                  const Indices& indices) {
    const RegionGraph graph(*regions, strengths);
    // Histograms of each colour image or texture, keyed by the address of its pixels.
    std::map<const std::uint8_t*, Histograms> histograms;
    const auto histograms_of = [&](ByteView of, int bins) {
      return &cached(histograms, of.data, [&] { return Histograms(*regions, of, bins); });
    };
    for (const std::int32_t index : indices) {
      const Strategy& s = strategies_[index];
      const Histograms *colors = nullptr, *textures = nullptr;
      if (s.weights.color > 0) {
        colors = histograms_of(image(photo, s.histogram_space), color_bins);
      }
      if (s.weights.texture > 0) textures = histograms_of(texture(photo, s), texture_bins);
      visit_(index, regions, merge_regions(graph, s.weights, colors, textures));
    }
  }

  ByteView image(ByteView photo, ColorSpace space) {
    return cached(images_, space, [&] { return converted(photo, space); });
  }

  ByteView texture(ByteView photo, const Strategy& s) {
    const auto filter = s.texture == Texture::lbp ? local_binary_patterns : gaussian_derivatives;
    return cached(textures_, {s.histogram_space, s.texture},
                  [&] { return filter(image(photo, s.histogram_space)); });
  }

  const std::vector<Strategy>& strategies_;
  const TreeVisitor& visit_;
  // Cleared for each pixel graph, which bounds their memory.
  std::map<ColorSpace, ByteImage> images_;
  std::map<std::pair<ColorSpace, Texture>, ByteImage> textures_;
};

}  // namespace

void build_trees(ByteView photo, const std::vector<Strategy>& strategies,
                 const TreeVisitor& visit) {
  TreeBuilder(strategies, visit).build(photo);
}

}  // namespace regionkit::proposals
