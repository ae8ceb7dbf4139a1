#include "regionkit/surfaces/percentiles.hpp"

#include <algorithm>
#include <cmath>

namespace regionkit::surfaces {
namespace {

// A share that is met exactly must not depend on how the sums of areas were rounded.
constexpr double rounding = 1e-13;

}  // namespace

Percentiles::Percentiles(double total, double lowest)
    : total_(total), needed_((1 - lowest + 2 * rounding) * total) {}

// Room that is never used costs nothing, but each block that a vector outgrows stays resident.
void Percentiles::expect(std::size_t count) {
  const double kept = std::min(1.0, 2 * needed_ / total_);
  samples_.reserve(samples_.size() + static_cast<std::size_t>(kept * count));
}

double Percentiles::interpolated(double share) {
  const double rank = share * (total_ - 1), below = std::floor(rank);
  const double low = with_above(total_ - 1 - below);
  return rank == below ? low : low + (with_above(total_ - 2 - below) - low) * (rank - below);
}

double Percentiles::covering(double share) { return with_above((1 - share + rounding) * total_); }

// Quickselect by weight. Its order of work is fixed, unlike std::nth_element's.
double Percentiles::with_above(double weight) {
  Sample *first = samples_.data(), *last = first + samples_.size();
  // Moves the chosen samples to the front without a branch, and sums their weight.
  const auto gather = [&](Sample* front, double& sum, auto is_chosen) {
    for (Sample* sample = front; sample != last; ++sample) {
      const Sample moved = *sample;
      const bool chosen = is_chosen(moved.distance);
      *sample = *front;
      *front = moved;
      front += chosen;
      sum += moved.weight * chosen;
    }
    return front;
  };
  double pivot = 0;
  for (std::size_t seed = 1; first != last; seed = seed * 48271 % 2147483647) {
    pivot = first[(seed + (last - first) / 2) % (last - first)].distance;
    double above = 0;
    Sample* equal = gather(first, above, [&](double distance) { return distance > pivot; });
    if (above > weight) {
      last = equal;
      continue;
    }
    first = gather(equal, above, [&](double distance) { return distance == pivot; });
    if ((weight -= above) < 0) return pivot;
  }
  const bool is_past_all = last == samples_.data() + samples_.size();
  return is_past_all && floor_ >= 0 ? floor_ : pivot;
}

void Percentiles::drop_lowest() {
  double held = 0;
  for (const Sample& sample : samples_) held += sample.weight;
  // An interpolated percentile may reach one sample further than its share.
  if (held > needed_ + 1) {
    floor_ = with_above(needed_ + 1);
    std::erase_if(samples_, [&](Sample sample) { return sample.distance <= floor_; });
  }
  most_samples_ = std::max(most_samples_, samples_.size() + samples_.size() / 3);
}

}  // namespace regionkit::surfaces
