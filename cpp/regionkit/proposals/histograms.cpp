#include "regionkit/proposals/histograms.hpp"

#include <numeric>

namespace regionkit::proposals {

using std::int32_t;
using std::size_t;

Histograms::Histograms(const Segmentation& segmentation, ByteView image, int bins)
    : channels_(image.channels),
      stride_((channels_ * bins + 7) / 8 * 8),
      counts_(segmentation.regions * stride_),
      shares_(counts_.size()) {
  const auto count = [&](size_t channels) {
    const std::uint8_t* pixel = image.data;
    for (const int32_t label : segmentation.labels) {
      int32_t* counts = &counts_[label * stride_];
      for (size_t c = 0; c < channels; ++c) ++counts[c * bins + (*pixel++ * bins >> 8)];
    }
  };
  channels_ == 3 ? count(3) : count(channels_);  // the usual case is unrolled
  for (int32_t region = 0; region < segmentation.regions; ++region) {
    const int32_t* counts = &counts_[region * stride_];
    update_shares(region, std::accumulate(counts, counts + bins, 0));
  }
}

void Histograms::absorb(int32_t into, int32_t from, int32_t size) {
  int32_t* counts = &counts_[into * stride_];
  std::transform(counts, counts + stride_, &counts_[from * stride_], counts, std::plus());
  update_shares(into, size);
}

// Gives floor(count * whole / total) without a division per bin: `half` absorbs the rounding error.
void Histograms::update_shares(int32_t region, int32_t size) {
  const double total = static_cast<double>(size) * channels_;
  const double scale = whole / total, half = 0.5 / total;
  for (size_t bin = region * stride_; bin < (region + 1) * stride_; ++bin) {
    shares_[bin] = static_cast<std::int16_t>(counts_[bin] * scale + half);
  }
}

}  // namespace regionkit::proposals
