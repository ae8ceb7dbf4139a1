// What the foreground's binding files share.
#pragma once

#include <optional>

#include "bindings/bindings.hpp"
#include "regionkit/foreground/boundary_accuracy.hpp"
#include "regionkit/foreground/context_filter.hpp"
#include "regionkit/foreground/distance_transform.hpp"
#include "regionkit/foreground/multiscale_iou.hpp"
#include "regionkit/foreground/object_frames.hpp"

namespace regionkit::bindings {

using Bytes = Array<std::uint8_t>;

// A truth, and what measures have derived from it for any prediction. For one thread at a time.
struct PreparedTruth : foreground::Truth {
  Bytes map;
  std::uint8_t threshold;
  std::optional<foreground::DistanceTransform> distances = {};
  std::optional<foreground::BoundaryBands> bands = {};
  std::optional<foreground::BitMap> skeleton = {};
  std::optional<foreground::EdgeGrids> edge_grids = {};
  std::optional<std::vector<foreground::Frame>> frames = {};
  std::optional<foreground::ContextFilter> context_filter = {};
  std::optional<foreground::Truth> inner_band = {};

  const auto& checked(const auto& pred) const {
    require(pred.ndim() == 2 && pred.shape(0) == bits().height() && pred.shape(1) == bits().width(),
            "pred must have the shape of truth");
    return pred;
  }
};

template <class T>
ImageView<const T> map_view(const Array<T>& map) {
  require(map.ndim() == 2 && map.size() > 0, "a map has two axes and at least one pixel");
  check_input(map.size() <= foreground::max_pixels &&
                  std::max(map.shape(0), map.shape(1)) <= foreground::max_side,
              "a map may have at most 2,000,000,000 pixels, and 1,000,000 along a side");
  return image_view(map);
}

// Returns a map's pixels as the alternative of `pixels` that has their type.
template <class... T>
auto typed(const py::array& map, std::variant<const T*...> pixels) {
  const auto is_a = [&]<class U>(const U* data) {
    return Array<U>::check_(map) && (pixels = data, true);
  };
  require((is_a(static_cast<const T*>(map.data())) || ...), "not a buffer of pixels");
  return pixels;
}

void bind_foreground_shapes(py::module_ module);
void bind_foreground_video(py::module_ module);

}  // namespace regionkit::bindings
