#include "regionkit/consensus/detection.hpp"

#include <algorithm>
#include <cmath>

namespace regionkit::consensus {

constexpr std::size_t few_detections = 200;

void BoxGrid::reset(std::span<const Detection> detections) {
  count_ = 0;
  latest_.clear();
  if (detections.size() <= few_detections) return;

  extent_ = detections[0].box;
  double widths = 0, heights = 0;
  for (const Detection& detection : detections) {
    extent_ = enclosing(extent_, detection.box);
    widths += detection.box.width() * detection.box.width();
    heights += detection.box.height() * detection.box.height();
  }
  // With the root mean square as a cell's side, all boxes together cover four cells each at most.
  const auto count = static_cast<double>(detections.size());
  const auto cells_along = [&](double length, double squares) {
    return static_cast<std::int32_t>(
        std::clamp(length / std::sqrt(squares / count), 1.0, 2 * std::sqrt(count)));
  };
  columns_ = cells_along(extent_.width(), widths), rows_ = cells_along(extent_.height(), heights);
  latest_.assign(static_cast<std::size_t>(columns_) * rows_, -1);
  is_found_.assign(detections.size(), 0);
  entries_.clear();
  entered_.clear();
}

Box<std::int32_t> BoxGrid::cells_under(const Box<double>& box) const {
  const auto cell = [](double share, std::int32_t cells) {
    return static_cast<std::int32_t>(std::clamp(share * cells, 0.0, cells - 1.0));
  };
  const auto column = [&](double x) { return cell((x - extent_.x1) / extent_.width(), columns_); };
  const auto row = [&](double y) { return cell((y - extent_.y1) / extent_.height(), rows_); };
  return {column(box.x1), row(box.y1), column(box.x2) + 1, row(box.y2) + 1};
}

void BoxGrid::enter(std::int32_t id, const Box<double>& box) {
  const Box<std::int32_t> under = cells_under(box);
  if (id == count_) entered_.push_back({under.x1, under.y1, under.x1, under.y1});
  const Box<std::int32_t> before = entered_[id], after = entered_[id] = enclosing(before, under);
  for (std::int32_t y = after.y1; y < after.y2; ++y) {
    for (std::int32_t x = after.x1; x < after.x2; ++x) {
      if (x >= before.x1 && x < before.x2 && y >= before.y1 && y < before.y2) continue;
      std::int32_t& latest = latest_[static_cast<std::size_t>(y) * columns_ + x];
      entries_.push_back({id, latest});
      latest = static_cast<std::int32_t>(entries_.size()) - 1;
    }
  }
}

std::span<const std::int32_t> BoxGrid::search(const Box<double>& box) {
  const Box<std::int32_t> under = cells_under(box);
  found_.resize(is_found_.size() + 1);
  std::size_t count = 0;
  for (std::int32_t y = under.y1; y < under.y2; ++y) {
    for (std::int32_t x = under.x1; x < under.x2; ++x) {
      for (std::int32_t at = latest_[static_cast<std::size_t>(y) * columns_ + x]; at >= 0;
           at = entries_[at].earlier) {
        const std::int32_t id = found_[count] = entries_[at].id;
        count += !is_found_[id];
        is_found_[id] = 1;
      }
    }
  }
  const std::span found(found_.data(), count);
  for (const std::int32_t id : found) is_found_[id] = 0;
  return found;
}

}  // namespace regionkit::consensus
