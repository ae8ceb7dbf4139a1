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

using Numbers = std::vector<std::int32_t>;

constexpr int color_bins = 25;
constexpr double smallest_side = 32;

template <class Key, class Value>
const Value& cached(std::map<Key, Value>& cache, const Key& key, auto make) {
  const auto found = cache.find(key);
  return (found == cache.end() ? cache.emplace(key, make()).first : found)->second;
}

class Grower {
 public:
  Grower(const std::vector<Strategy>& strategies, const TreeVisitor& visit)
      : strategies_(strategies), visit_(visit) {}

  void grow(PictureView photo) {
    Numbers all(strategies_.size());
    std::iota(all.begin(), all.end(), 0);
    const double most = std::sqrt(photo.pixels()) / smallest_side;
    for (const auto& [factor, group] :
         grouped(all, [&](const Strategy& s) { return std::max(std::min(s.shrink, most), 1.0); })) {
      factor > 1 ? grow_at_size(shrink(photo, factor), group) : grow_at_size(photo, group);
    }
  }

 private:
  template <class KeyOf, class Key = std::invoke_result_t<KeyOf, Strategy>>
  std::map<Key, Numbers> grouped(const Numbers& numbers, KeyOf key_of) const {
    std::map<Key, Numbers> groups;
    for (const std::int32_t number : numbers) groups[key_of(strategies_[number])].push_back(number);
    return groups;
  }

  void grow_at_size(PictureView photo, const Numbers& numbers) {
    const Picture strengths = contours(converted(photo, ColorSpace::lab));
    const auto graph_key = [](const Strategy& s) {
      return std::tuple(s.color_space, s.sigma, s.diagonals);
    };
    const auto regions_key = [](const Strategy& s) { return std::pair(s.k, s.min_size); };
    for (const auto& [key, group] : grouped(numbers, graph_key)) {
      const auto [space, sigma, diagonals] = key;
      pictures_.clear(), textures_.clear();
      const Blur blur{sigma, static_cast<int>(4 * sigma + 0.5)};
      const PixelGraph graph(picture(photo, space), blur, diagonals);
      for (const auto& [scale, alike] : grouped(group, regions_key)) {
        const auto regions =
            std::make_shared<Segmentation>(segment(graph, scale.first, scale.second, true));
        grow_from(regions, photo, strengths, alike);
      }
    }
  }

  void grow_from(const std::shared_ptr<Segmentation>& regions, PictureView photo,
                 PictureView strengths, const Numbers& numbers) {
    const RegionGraph graph(*regions, strengths);
    // Histograms of each picture or texture, which is known by its pixels' address.
    std::map<const std::uint8_t*, Histograms> histograms;
    const auto histograms_of = [&](PictureView of, int bins) {
      return &cached(histograms, of.data, [&] { return Histograms(*regions, of, bins); });
    };
    for (const std::int32_t number : numbers) {
      const Strategy& s = strategies_[number];
      const Histograms *colors = nullptr, *textures = nullptr;
      if (s.weights.color > 0) {
        colors = histograms_of(picture(photo, s.histogram_space), color_bins);
      }
      if (s.weights.texture > 0) textures = histograms_of(texture(photo, s), texture_bins);
      visit_(number, regions, merge_regions(graph, s.weights, colors, textures));
    }
  }

  PictureView picture(PictureView photo, ColorSpace space) {
    return cached(pictures_, space, [&] { return converted(photo, space); });
  }

  PictureView texture(PictureView photo, const Strategy& s) {
    const auto filter = s.texture == Texture::lbp ? local_binary_patterns : gaussian_derivatives;
    return cached(textures_, {s.histogram_space, s.texture},
                  [&] { return filter(picture(photo, s.histogram_space)); });
  }

  const std::vector<Strategy>& strategies_;
  const TreeVisitor& visit_;
  // These last as long as one pixel graph.
  std::map<ColorSpace, Picture> pictures_;
  std::map<std::pair<ColorSpace, Texture>, Picture> textures_;
};

}  // namespace

void grow_trees(PictureView photo, const std::vector<Strategy>& strategies,
                const TreeVisitor& visit) {
  Grower(strategies, visit).grow(photo);
}

}  // namespace regionkit::proposals
