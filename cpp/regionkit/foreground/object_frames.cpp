#include "regionkit/foreground/object_frames.hpp"

#include <algorithm>

namespace regionkit::foreground {
namespace {

constexpr std::int32_t min_object_area = 50;

using Part = PerClass<std::vector<Span>>;

// Adds some columns of a row to a part, split by the truth.
void add_columns(Part& part, const Truth& truth, std::uint32_t y, Span columns) {
  const std::uint32_t row = y * truth.bits().width();
  std::uint32_t x = columns.begin;
  const auto extend = [&](std::vector<Span>& spans, std::uint32_t end) {
    end = std::min(end, columns.end);
    if (x < end) spans.push_back({row + std::exchange(x, end), row + end});
  };
  for (const auto [begin, end] : truth.runs().after(y, x)) {
    if (begin >= columns.end) break;
    extend(part.background, begin);
    extend(part.foreground, end);
  }
  extend(part.background, columns.end);
}

double summed_error(const Histogram& histogram) {
  const auto& [background, foreground] = histogram.whole;
  return background.sum() + foreground.count * (1 - foreground.mean);
}

}  // namespace

std::vector<Frame> object_frames(const Truth& truth) {
  const auto objects = components(truth.runs(), Touching::by_sides).all;
  if (objects.empty()) {
    return {{0, 0, std::int32_t(truth.bits().width()), std::int32_t(truth.bits().height())}};
  }
  const std::int32_t largest = std::ranges::max(objects, {}, &Component::area).area;
  std::vector<Frame> frames;
  for (const Component& object : objects) {
    if (object.area >= std::min(largest, min_object_area)) frames.push_back(object.box);
  }
  return frames;
}

Histogram frame_histogram(const SoftMap& pred, const Truth& truth, Frame frame) {
  Part part;
  for (std::int32_t y = frame.y1; y < frame.y2; ++y) {
    add_columns(part, truth, y, {std::uint32_t(frame.x1), std::uint32_t(frame.x2)});
  }
  return masked_histogram(pred.pixels, pred.size(), pred.histogram, part);
}

double size_invariant_mae(const SoftMap& pred, const Truth& truth, std::span<const Frame> frames,
                          Pacer& pacer) {
  double total = 0;
  BitMap framed(pred.height, pred.width);
  for (const Frame frame : frames) {
    total += summed_error(frame_histogram(pred, truth, frame)) / frame.area();
    for (std::int32_t y = frame.y1; y < frame.y2; ++y) framed.fill(y, frame.x1, frame.x2);
    pacer.did(levels + frame.area() / 8);
  }
  Part rest;
  const Runs outside(~framed);
  for (std::ptrdiff_t y = 0; y < pred.height; ++y) {
    for (const Span columns : outside.in_row(y)) add_columns(rest, truth, y, columns);
  }
  const double area = count(framed);
  total += summed_error(masked_histogram(pred.pixels, pred.size(), pred.histogram, rest)) / area;
  return total / (frames.size() + (pred.size() - area) / area);
}

}  // namespace regionkit::foreground
