// Groups boxes with at most one from each person. Overlapping pairs are taken best first, and join
// their two groups if nobody is in both and the groups' mean boxes still overlap. All pairs with
// one label come before those with two, so several findings in one region stay apart. Boxes of
// different people that all overlap each other are one group. Precondition: at most 65,536
// annotations, sorted by x1, and each has a person.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "regionkit/consensus/crowd.hpp"

namespace regionkit::consensus {

// Its buffers serve many small problems in turn.
class OverlapLinkage {
 public:
  static constexpr std::size_t max_pairs = 10'000'000;

  OverlapLinkage(const Crowd& crowd, double min_iou)
      : crowd_(crowd), min_iou_(min_iou), local_ids_(crowd.person_count, none) {}

  // Names each annotation's group by the position of one of its members.
  std::span<const std::int32_t> operator()(std::span<const Annotation> annotations);

 private:
  struct Group {
    Box<double> sum;
    std::int32_t size, last;  // its members are linked by `next_`
  };

  void join_pile(std::span<const Annotation> annotations, std::size_t people, bool same_label);
  template <class Wanted>
  void find_pairs(std::span<const Annotation> annotations, double least, double most,
                  Wanted is_wanted, std::span<const std::uint8_t> settled = {});
  void join_pairs();
  void sort_pairs();
  std::size_t number_people(std::span<const Annotation> annotations);
  void start_groups(std::span<const Annotation> annotations);
  bool share_a_person(std::int32_t a, std::int32_t b) const;
  void try_joining(std::int32_t a, std::int32_t b);

  const Crowd& crowd_;
  double min_iou_;
  std::vector<std::uint64_t> pairs_, unsorted_;
  std::vector<Group> groups_;
  std::vector<std::int32_t> ends_, local_ids_, next_, names_;
  std::vector<std::uint64_t>
      people_;  // for each group, `words_` words with a bit for each local_id
  std::size_t words_ = 0;
};

}  // namespace regionkit::consensus
