// One histogram per region, compared by intersection: the sum over bins of the smaller share.
// Shares are whole 32767ths, rounded down, so that the sum is exact in any order.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "regionkit/proposals/byte_image.hpp"
#include "regionkit/proposals/segmentation.hpp"

namespace regionkit::proposals {

class Histograms {
 public:
  // Each channel's 0..255 is split into `bins`. The image has the segmentation's shape.
  Histograms(const Segmentation& segmentation, ByteView image, int bins);

  // Adds one region's pixels to another's, which then has `size` of them.
  void absorb(std::int32_t into, std::int32_t from, std::int32_t size);

  double intersection(std::int32_t a, std::int32_t b) const {
    const std::int16_t *first = &shares_[a * stride_], *second = &shares_[b * stride_];
    std::int16_t sum = 0;
    for (std::size_t bin = 0; bin < stride_; ++bin) sum += std::min(first[bin], second[bin]);
    return sum * (1.0 / whole);
  }

 private:
  static constexpr int whole = 32767;

  void update_shares(std::int32_t region, std::int32_t size);

  std::size_t channels_, stride_;  // the stride is padded to whole vectors with empty bins
  std::vector<std::int32_t> counts_;
  std::vector<std::int16_t> shares_;
};

}  // namespace regionkit::proposals
