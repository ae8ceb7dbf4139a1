// Some weighted boxes, and how well the boxes added so far cover each: by their largest IoU.
// Only an IoU above 1/2 counts, so a box need only meet those within a factor of two of its area.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "regionkit/base/box.hpp"
#include "regionkit/simd/coverage.hpp"

namespace regionkit::proposals {

class Cover {
 public:
  struct Member {
    Box<std::int32_t> box;  // not empty, and within 2^30 pixels
    float weight;
  };

  explicit Cover(const std::vector<Member>& members);

  // At least 1/2.
  float covered(std::size_t member) const { return targets_.covered[places_[member]]; }

  // The weighted sum of what the box would add to `covered`.
  float gain(const Box<std::int32_t>& box) const;
  void add(const Box<std::int32_t>& box);

 private:
  static constexpr std::size_t groups_per_octave = 8;

  static std::size_t group_of(const Box<std::int32_t>& box);
  simd::Range near(const Box<std::int32_t>& box) const;

  const simd::CoverageKernels& kernels_ = simd::kernels<simd::CoverageKernels>();
  std::vector<float> columns_;  // the members, grouped by area
  simd::Targets targets_;
  std::vector<std::int32_t> places_;
  std::array<std::int32_t, 33 * groups_per_octave> group_starts_{};
};

}  // namespace regionkit::proposals
