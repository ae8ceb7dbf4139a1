// Percentiles of weighted distances. Only the largest are kept, so noise needs little memory.
#pragma once

#include <cstddef>
#include <vector>

namespace regionkit::surfaces {

class Percentiles {
 public:
  // `total` is the weight that will be added, and `lowest` the lowest share that will be asked for.
  Percentiles(double total, double lowest);

  // Makes room for what will be kept of this many more distances.
  void expect(std::size_t count);

  void add(double distance, double weight) {
    if (distance <= floor_) return;
    samples_.push_back({distance, weight});
    if (samples_.size() >= most_samples_) drop_lowest();
  }

  // For weights that are counts: NumPy's default percentile.
  double interpolated(double share);

  // The least distance within which lies this share of the weight.
  double covering(double share);

 private:
  struct Sample {
    double distance, weight;
  };

  // The least distance that has at most `weight` above it.
  double with_above(double weight);
  void drop_lowest();

  double total_, needed_;
  double floor_ = -1;  // distances up to this were dropped, since enough weight is at or above it
  std::size_t most_samples_ = 4096;
  std::vector<Sample> samples_;
};

}  // namespace regionkit::surfaces
