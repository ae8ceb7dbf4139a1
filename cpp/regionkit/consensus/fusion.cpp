#include "regionkit/consensus/fusion.hpp"

#include <algorithm>
#include <limits>

namespace regionkit::consensus {
namespace {

constexpr double Box<double>::* box_edges[] = {&Box<double>::x1, &Box<double>::y1, &Box<double>::x2,
                                               &Box<double>::y2};

struct WeightedEdges {
  Edges value, weight;
};

// Each value stands at the middle of its share of the sorted weight, and the median is read off
// halfway. Groups are small, so comparing all pairs, four edges at once, is quicker than sorting.
Edges weighted_median(std::span<const WeightedEdges> samples) {
  constexpr Edges zero{};
  const Edges far = zero + std::numeric_limits<float>::max();
  Edges low = zero, high = zero, low_place = -far, high_place = far;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Edges value = samples[i].value;
    Edges place = zero;  // the weight below this value, less the weight above it
    for (const auto& [other, weight] : samples.first(i)) place += other <= value ? weight : -weight;
    for (const auto& [other, weight] : samples.subspan(i + 1)) {
      place += other < value ? weight : -weight;
    }
    const auto lower = (place <= 0) & (place > low_place),
               higher = (place > 0) & (place < high_place);
    low = lower ? value : low;
    low_place = lower ? place : low_place;
    high = higher ? value : high;
    high_place = higher ? place : high_place;
  }
  return low + (high - low) * (low_place / (low_place - high_place));
}

std::vector<Box<double>> extent_of_each_image(const Groups& groups) {
  std::vector<Box<double>> extents;
  for (std::int32_t group = 0; group < groups.votes.size(); ++group) {
    extents.resize(groups.images[group] + 1, groups.votes[group][0].box);
    for (const Annotation& annotation : groups.votes[group])
      extents.back() = enclosing(extents.back(), annotation.box);
  }
  return extents;
}

}  // namespace

std::vector<Box<double>> mean_boxes(const Lists<Annotation>& votes) {
  std::vector<Box<double>> boxes(votes.size());
  for (std::int32_t group = 0; group < votes.size(); ++group) {
    // Summing differences from one member keeps an edge exact when all agree on it.
    const Box<double> first = votes[group][0].box;
    Box<double> sum{};
    for (const Annotation& annotation : votes[group]) {
      for (const auto edge : box_edges) sum.*edge += annotation.box.*edge - first.*edge;
    }
    const auto size = static_cast<double>(votes[group].size());
    for (const auto edge : box_edges) boxes[group].*edge = first.*edge + sum.*edge / size;
  }
  return boxes;
}

std::vector<Box<double>> median_boxes(const Lists<Annotation>& votes) {
  std::vector<Box<double>> boxes(votes.size());
  std::vector<double> values;
  for (std::int32_t group = 0; group < votes.size(); ++group) {
    for (const auto edge : box_edges) {
      values.clear();
      for (const Annotation& annotation : votes[group]) values.push_back(annotation.box.*edge);
      std::sort(values.begin(), values.end());
      boxes[group].*edge = (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
    }
  }
  return boxes;
}

std::vector<Box<double>> weighted_boxes(const Groups& groups, std::span<const Box<double>> means,
                                        std::span<const AnnotatorModel> models, Pacer& pacer) {
  const std::vector<Box<double>> extents = extent_of_each_image(groups);
  std::vector<Box<double>> boxes(means.size());
  std::vector<WeightedEdges> samples;
  for (std::int32_t group = 0; group < groups.votes.size(); ++group) {
    samples.clear();
    for (const Annotation& annotation : groups.votes[group]) {
      const AnnotatorModel& model = models[annotation.person];
      samples.push_back({offsets_from(means[group], annotation.box) - model.bias, model.weight});
    }
    const Box<double> fused = moved_by(means[group], weighted_median(samples));
    const Box<double>& extent = extents[groups.images[group]];
    const Box<double> box{std::max(fused.x1, extent.x1), std::max(fused.y1, extent.y1),
                          std::min(fused.x2, extent.x2), std::min(fused.y2, extent.y2)};
    // Edges are corrected one by one, so wild biases could make two of them cross.
    boxes[group] = box.width() > 0 && box.height() > 0 ? box : means[group];
    pacer.did(samples.size() * samples.size());
  }
  return boxes;
}

}  // namespace regionkit::consensus
