#include "regionkit/proposals/cover.hpp"

#include <bit>
#include <memory>
#include <numeric>

namespace regionkit::proposals {
namespace {

using simd::coverage_lanes;
using std::int32_t;
using std::size_t;

size_t round_up(size_t count) {
  return (count + coverage_lanes - 1) / coverage_lanes * coverage_lanes;
}

Box<float> as_floats(const Box<int32_t>& box) {
  return {1.0f * box.x1, 1.0f * box.y1, 1.0f * box.x2, 1.0f * box.y2};
}

}  // namespace

Cover::Cover(const std::vector<Member>& members)
    : columns_(7 * round_up(members.size()) + coverage_lanes) {
  // A load that straddles two cache lines costs two.
  const size_t size = round_up(members.size());
  void* start = columns_.data();
  size_t space = columns_.size() * sizeof(float);
  auto* first = static_cast<float*>(std::align(64, 0, start, space));
  const auto column = [&](int number) { return first + number * size; };
  targets_ = {column(0), column(1), column(2), column(3), column(4), column(5), column(6)};

  for (const Member& member : members) ++group_starts_[group_of(member.box) + 1];
  std::partial_sum(group_starts_.begin(), group_starts_.end(), group_starts_.begin());
  auto next = group_starts_;
  for (const Member& member : members) {
    const int32_t place = places_.emplace_back(next[group_of(member.box)]++);
    const Box<float> box = as_floats(member.box);
    int number = 0;
    for (const float value :
         {box.x1, box.y1, box.x2, box.y2, box.width() * box.height(), member.weight, 0.5f}) {
      column(number++)[place] = value;
    }
  }
}

float Cover::gain(const Box<int32_t>& box) const {
  return kernels_.gain(as_floats(box), targets_, near(box));
}

void Cover::add(const Box<int32_t>& box) { kernels_.cover(as_floats(box), targets_, near(box)); }

// A float's exponent and three more bits, counted from an area of 1/2.
size_t Cover::group_of(const Box<int32_t>& box) {
  return (std::bit_cast<std::uint32_t>(static_cast<float>(box.area())) >> 20) -
         126 * groups_per_octave;
}

simd::Range Cover::near(const Box<int32_t>& box) const {
  const size_t group = group_of(box);
  return {group_starts_[group - groups_per_octave] / coverage_lanes * coverage_lanes,
          round_up(group_starts_[group + groups_per_octave + 1])};
}

}  // namespace regionkit::proposals
