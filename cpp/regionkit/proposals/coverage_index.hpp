// Holds weighted member boxes, and each one's largest IoU with the proposals added so far.
//
// Only an IoU above 1/2 counts, so a box need only meet those whose area is within a factor of two
// of its own and whose centre lies inside it. Members are binned by both.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "regionkit/base/box.hpp"
#include "regionkit/proposals/kernels/coverage.hpp"

namespace regionkit::proposals {

class CoverageIndex {
 public:
  struct WeightedBox {
    Box<std::int32_t> box;  // not empty, and within the frame
    float weight;
  };

  CoverageIndex(const std::vector<WeightedBox>& members, const Box<std::int32_t>& frame);

  // A member's largest IoU so far, plus a bonus if it is small; or 1/2 if none has passed that.
  float covered(std::size_t member) const { return targets_.covered[places_[member]]; }

  // The weighted sum of what the box would add to `covered`, where a perfect fit is worth 1/2.
  float gain(const Box<std::int32_t>& box) const;
  void add(const Box<std::int32_t>& box);

 private:
  static constexpr std::size_t groups_per_octave = 4, groups = 32 * groups_per_octave, bands = 16;
  using Ranges = std::array<simd::BoxRange, 2 * groups_per_octave + 1>;

  static std::size_t group_of(const Box<std::int32_t>& box);
  std::size_t band_of(std::int32_t twice_x) const { return (twice_x - 2 * left_) * band_scale_; }
  Ranges near(const Box<std::int32_t>& box) const;

  const simd::CoverageKernels& kernels_ = simd::kernels<simd::CoverageKernels>();
  std::int32_t left_;
  double band_scale_;
  std::vector<float> columns_;
  simd::BoxColumns targets_;
  std::vector<std::int32_t> places_;
  std::array<std::array<std::int32_t, bands + 1>, groups> starts_{};
};

}  // namespace regionkit::proposals
