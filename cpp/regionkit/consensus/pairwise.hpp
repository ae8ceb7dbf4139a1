// F1 between people: twice the matches with one label, over the boxes that the two drew on the
// images that both saw.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "regionkit/consensus/units.hpp"

namespace regionkit::consensus {

// For one person against all others, `other` is `none`. F1 is NaN where nobody drew.
struct PairAgreement {
  std::int32_t person, other;
  double f1;
  std::int64_t images, matched;
};

// Counts on images that have two viewers or more.
class PairTally {
 public:
  // The table of pairs grows with the square of its people, so it has those who saw the most.
  static constexpr std::int32_t max_paired = 1000;

  PairTally(std::int32_t person_count, const Lists<std::int32_t>& viewers);

  // The annotations' people are positions in `viewers`.
  void add_image(std::span<const std::int32_t> viewers, std::span<const Annotation> annotations,
                 std::span<const UnitMatcher::Pair> matches);

  double f1() const;
  // Both in order of people.
  std::vector<PairAgreement> people() const;
  std::vector<PairAgreement> pairs() const;

 private:
  struct Counts {
    std::int64_t images, boxes, matched;
  };
  struct Viewer {
    std::int32_t seat, boxes, matched;
  };

  std::vector<Counts> people_;
  std::vector<std::int32_t> paired_, seats_;  // the table's people, and each person's place or none
  std::vector<Counts> table_;                 // a cell and its mirror image add up to one pair
  std::vector<Viewer> viewers_;
};

}  // namespace regionkit::consensus
