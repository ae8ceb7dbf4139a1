// Matches one image's boxes into the units that agreement is measured on, greedily, as in KaLOS
// (Tschirschwitz et al.). Pairs with at least a given IoU are taken best first, those with one
// label before those with two. Each joins its two units, unless somebody is in both.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "regionkit/base/pacer.hpp"
#include "regionkit/consensus/crowd.hpp"

namespace regionkit::consensus {

// Its buffers serve many small problems in turn.
class UnitMatcher {
 public:
  struct Pair {
    double cost;
    std::int32_t i, j;  // positions among the annotations
  };

  UnitMatcher(const Crowd& crowd, double min_iou, Pacer& pacer)
      : crowd_(crowd), min_iou_(min_iou), pacer_(pacer) {}

  // The annotations are sorted by x1, and their people are numbered from 0 to `people`.
  // Throws std::length_error for too many.
  void match(std::span<const Annotation> annotations, std::int32_t people);

  // Names each annotation's unit by the position of one of its members.
  std::span<const std::int32_t> units() const { return units_; }

  // Every two people's boxes, matched one to one in the same order, whatever others drew.
  std::span<const Pair> matches() const { return pairs_; }

 private:
  void find_pairs(std::span<const Annotation> annotations);
  void start_units(std::span<const Annotation> annotations);
  std::int32_t unit_of(std::int32_t i);
  bool try_joining(const Pair& pair);
  bool try_matching(const Pair& pair, std::span<const Annotation> annotations);

  const Crowd& crowd_;
  double min_iou_;
  Pacer& pacer_;
  std::vector<Pair> pairs_, contested_;
  std::vector<std::int32_t> units_;
  std::vector<std::uint8_t> is_contested_;
  // Sets of people, of `words_` words each: those in each unit, and each annotation's partners.
  std::vector<std::uint64_t> members_, partners_;
  std::size_t words_ = 0;
};

}  // namespace regionkit::consensus
