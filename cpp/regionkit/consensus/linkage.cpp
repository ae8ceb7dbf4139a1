#include "regionkit/consensus/linkage.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <stdexcept>

#include "regionkit/consensus/overlaps.hpp"

namespace regionkit::consensus {
namespace {

// Pairs above this do nearly all of the joining.
constexpr double close_overlap = 0.6;

// A pair is one integer that sorts best first: a bit for two labels, 31 bits of distance, and 16
// for each position.
std::uint64_t packed(bool same_label, double overlap, std::uint64_t i, std::uint64_t j) {
  const auto distance = static_cast<std::uint64_t>((1 - overlap) * 0x7FFF'FFFF);
  return std::uint64_t{!same_label} << 63 | distance << 32 | i << 16 | j;
}

Box<double> divided(const Box<double>& sum, double size) {
  return {sum.x1 / size, sum.y1 / size, sum.x2 / size, sum.y2 / size};
}

}  // namespace

std::span<const std::int32_t> OverlapLinkage::operator()(std::span<const Annotation> annotations) {
  const std::size_t count = annotations.size();
  names_.assign(count, 0);
  const std::size_t people = count > few_annotations ? number_people(annotations) : count;
  if (people == count) {
    find_pairs(annotations, min_iou_, 1, [&](std::int32_t i, std::int32_t j) {
      return annotations[i].person != annotations[j].person;
    });
    if (pairs_.size() == count * (count - 1) / 2) return names_;
    start_groups(annotations);
    join_pairs();
    return names_;
  }
  start_groups(annotations);
  join_pile(annotations, people, true);
  const auto has_other_label = [&](const Annotation& annotation) {
    return annotation.label != annotations[0].label;
  };
  if (std::ranges::any_of(annotations, has_other_label)) join_pile(annotations, people, false);
  return names_;
}

// In a pile, most pairs are weak. Once the close ones have made groups, few of the rest could still
// join two, and only those need to be measured and sorted.
void OverlapLinkage::join_pile(std::span<const Annotation> annotations, std::size_t people,
                               bool same_label) {
  const auto could_join = [&](std::int32_t i, std::int32_t j) {
    return (annotations[i].label == annotations[j].label) == same_label &&
           !share_a_person(names_[i], names_[j]);
  };
  const double close = std::max(close_overlap, min_iou_);
  find_pairs(annotations, close, 1, could_join);
  join_pairs();
  std::vector<std::uint8_t> settled;  // two groups that each have most of the people share one
  for (const std::int32_t name : names_) settled.push_back(2u * groups_[name].size > people);
  find_pairs(annotations, min_iou_, close, could_join, settled);
  join_pairs();
}

template <class Wanted>
void OverlapLinkage::find_pairs(std::span<const Annotation> annotations, double least, double most,
                                Wanted is_wanted, std::span<const std::uint8_t> settled) {
  pairs_.clear();
  for_each_neighbour(
      annotations, least,
      [&](std::int32_t i, std::int32_t j) {
        if (!is_wanted(i, j)) return;
        const double overlap = std::min(overlap_of(crowd_, annotations[i], annotations[j]), 1.0);
        if (overlap <= least || overlap > most) return;
        if (pairs_.size() == max_pairs) {
          throw std::length_error("more than 10,000,000 pairs of boxes overlap in one cluster");
        }
        pairs_.push_back(packed(annotations[i].label == annotations[j].label, overlap, i, j));
      },
      settled);
}

void OverlapLinkage::join_pairs() {
  sort_pairs();
  for (const std::uint64_t pair : pairs_) {
    const std::int32_t a = names_[pair >> 16 & 0xFFFF], b = names_[pair & 0xFFFF];
    if (!share_a_person(a, b)) try_joining(a, b);
  }
}

// A counting sort on the leading bits leaves only short runs to compare.
void OverlapLinkage::sort_pairs() {
  if (pairs_.size() < 32) return std::sort(pairs_.begin(), pairs_.end());
  const int bits = std::min(static_cast<int>(std::bit_width(pairs_.size())), 16);
  ends_.assign((1 << bits) + 1, 0);
  for (const std::uint64_t pair : pairs_) ++ends_[(pair >> (64 - bits)) + 1];
  std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
  unsorted_.assign(pairs_.begin(), pairs_.end());
  for (const std::uint64_t pair : unsorted_) pairs_[ends_[pair >> (64 - bits)]++] = pair;
  std::int32_t start = 0;
  for (const std::int32_t end : ends_) {
    if (end - start > 1) std::sort(pairs_.begin() + start, pairs_.begin() + end);
    start = end;
  }
}

// Numbers the people of this problem from 0, so that a set of them is a few words.
std::size_t OverlapLinkage::number_people(std::span<const Annotation> annotations) {
  std::int32_t taken = 0;
  for (const Annotation& annotation : annotations) {
    if (local_ids_[annotation.person] == none) local_ids_[annotation.person] = taken++;
  }
  words_ = (taken + 63) / 64;
  people_.assign(annotations.size() * words_, 0);
  for (std::size_t i = 0; i < annotations.size(); ++i) {
    const std::int32_t local_id = local_ids_[annotations[i].person];
    people_[i * words_ + local_id / 64] = std::uint64_t{1} << local_id % 64;
  }
  for (const Annotation& annotation : annotations) local_ids_[annotation.person] = none;
  return taken;
}

// Gives each annotation a group of its own.
void OverlapLinkage::start_groups(std::span<const Annotation> annotations) {
  number_people(annotations);
  groups_.clear();
  next_.assign(annotations.size(), none);
  for (std::int32_t i = 0; i < std::ssize(annotations); ++i) {
    groups_.push_back({annotations[i].box, 1, i});
    names_[i] = i;
  }
}

bool OverlapLinkage::share_a_person(std::int32_t a, std::int32_t b) const {
  for (std::size_t word = 0; word < words_; ++word) {
    if (people_[a * words_ + word] & people_[b * words_ + word]) return true;
  }
  return false;
}

void OverlapLinkage::try_joining(std::int32_t a, std::int32_t b) {
  if (groups_[a].size < groups_[b].size) std::swap(a, b);
  Group &group = groups_[a], &other = groups_[b];
  if (iou(divided(group.sum, group.size), divided(other.sum, other.size)) <= min_iou_) return;

  for (std::size_t word = 0; word < words_; ++word)
    people_[a * words_ + word] |= people_[b * words_ + word];
  for (std::int32_t i = b; i != none; i = next_[i]) names_[i] = a;
  next_[group.last] = b;
  const Box<double>&p = group.sum, &q = other.sum;
  group = {
      {p.x1 + q.x1, p.y1 + q.y1, p.x2 + q.x2, p.y2 + q.y2}, group.size + other.size, other.last};
}

}  // namespace regionkit::consensus
