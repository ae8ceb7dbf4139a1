#include "regionkit/consensus/units.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "regionkit/consensus/overlaps.hpp"

namespace regionkit::consensus {

constexpr std::size_t max_pairs = 30'000'000, max_boxes_times_people = 2'000'000'000;

void UnitMatcher::match(std::span<const Annotation> annotations, std::int32_t people) {
  if (annotations.size() * people > max_boxes_times_people) {
    throw std::length_error("its boxes times its viewers are more than 2,000,000,000");
  }
  words_ = (people + 63) / 64;
  find_pairs(annotations);

  // Order matters only where a chain of pairs links two boxes of one person. Most do not, and
  // their pairs need no sorting.
  start_units(annotations);
  contested_.clear();
  for (const Pair& pair : pairs_) {
    if (!try_joining(pair)) contested_.push_back(pair);
  }
  if (!contested_.empty()) {
    is_contested_.assign(annotations.size(), 0);
    for (const Pair& pair : contested_) {
      is_contested_[unit_of(pair.i)] = is_contested_[unit_of(pair.j)] = 1;
    }
    contested_.clear();
    std::erase_if(pairs_, [&](const Pair& pair) {
      if (!is_contested_[unit_of(pair.i)]) return false;
      contested_.push_back(pair);
      return true;
    });
    std::sort(contested_.begin(), contested_.end(), [](const Pair& a, const Pair& b) {
      return a.cost != b.cost ? a.cost < b.cost : std::tie(a.i, a.j) < std::tie(b.i, b.j);
    });
    start_units(annotations);
    partners_.assign(members_.size(), 0);
    for (const Pair& pair : pairs_) try_joining(pair);
    for (const Pair& pair : contested_) {
      try_joining(pair);
      if (try_matching(pair, annotations)) pairs_.push_back(pair);
    }
  }
  for (std::int32_t i = 0; i < std::ssize(units_); ++i) units_[i] = unit_of(i);
}

void UnitMatcher::find_pairs(std::span<const Annotation> annotations) {
  pairs_.clear();
  std::size_t compared = 0;
  for_each_neighbour(annotations, min_iou_, [&](std::int32_t i, std::int32_t j) {
    const Annotation &a = annotations[i], &b = annotations[j];
    const double overlap = overlap_of(crowd_, a, b);
    pacer_.did(4);
    if (++compared > max_pairs)
      throw std::length_error("more than 30,000,000 pairs of boxes overlap");
    if (overlap < min_iou_ || a.person == b.person) return;
    pairs_.push_back({(a.label != b.label) - overlap, i, j});
  });
}

void UnitMatcher::start_units(std::span<const Annotation> annotations) {
  units_.resize(annotations.size());
  members_.assign(annotations.size() * words_, 0);
  for (std::int32_t i = 0; i < std::ssize(annotations); ++i) {
    const auto person = static_cast<std::uint32_t>(annotations[i].person);
    units_[i] = i;
    members_[i * words_ + person / 64] = std::uint64_t{1} << person % 64;
  }
}

std::int32_t UnitMatcher::unit_of(std::int32_t i) {
  i = units_[i];
  while (units_[i] != i) i = units_[i] = units_[units_[i]];
  return i;
}

// Returns whether the two are in one unit now.
bool UnitMatcher::try_joining(const Pair& pair) {
  const std::int32_t one = unit_of(pair.i), other = unit_of(pair.j);
  if (one == other) return true;
  const std::size_t a = std::min(one, other), b = std::max(one, other);
  for (std::size_t word = 0; word < words_; ++word) {
    if (members_[a * words_ + word] & members_[b * words_ + word]) return false;
  }
  for (std::size_t word = 0; word < words_; ++word) {
    members_[a * words_ + word] |= members_[b * words_ + word];
  }
  units_[b] = static_cast<std::int32_t>(a);
  return true;
}

bool UnitMatcher::try_matching(const Pair& pair, std::span<const Annotation> annotations) {
  const auto p = static_cast<std::uint32_t>(annotations[pair.i].person);
  const auto q = static_cast<std::uint32_t>(annotations[pair.j].person);
  std::uint64_t &of_i = partners_[pair.i * words_ + q / 64],
                &of_j = partners_[pair.j * words_ + p / 64];
  const std::uint64_t is_free = ~(of_i >> q % 64 | of_j >> p % 64) & 1;
  of_i |= is_free << q % 64;
  of_j |= is_free << p % 64;
  return is_free;
}

}  // namespace regionkit::consensus
