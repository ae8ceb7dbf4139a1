// The exact distance from each of many points to the nearest of many others.
//
// The queries are halved again and again, and each half keeps only the targets that could be the
// nearest to a point in its box (the filter of Kanungo et al., 2002). Unlike a k-d tree of the
// targets, this does not slow down for queries that are far from a smooth surface.
#pragma once

#include <deque>
#include <memory>

#include "regionkit/base/pacer.hpp"
#include "regionkit/surfaces/kernels/points.hpp"
#include "regionkit/surfaces/surface.hpp"

namespace regionkit::surfaces {

class PointList {
 public:
  // Empties the list, and makes room for `count` points.
  simd::Points& start(std::size_t count);
  // `tag` gives the fourth column, from a point's bit in the strip.
  template <class Tag>
  void add(const Strip& strip, Tag tag) {
    const Index place = strip.place();
    for_each_bit(strip.bits, [&](int bit) {
      const std::ptrdiff_t point[] = {place[0], place[1], 64 * place[2] + bit, tag(bit)};
      for (int i = 0; i < 4; ++i) points_.columns[i][points_.count] = static_cast<float>(point[i]);
      ++points_.count;
    });
  }
  const simd::Points& padded();
  std::ptrdiff_t size() const { return points_.count; }

 private:
  std::unique_ptr<float[]> storage_;
  std::size_t capacity_ = 0;
  simd::Points points_{};
};

class NearestSearch {
 public:
  // A search takes about `batch` targets at a time, which bounds its memory. Give it no more
  // queries than that.
  NearestSearch(Spacing spacing, std::size_t batch, Pacer& pacer);

  // Returns the squared distance of each point of `queries`, in order.
  const std::vector<double>& squares(const Strips& queries, std::size_t query_count,
                                     const Surface& targets, const GridLayout& layout);

  std::size_t batch() const { return batch_; }

 private:
  void search(const simd::Points& queries, const simd::Points& targets, std::size_t depth);

  const simd::PointKernels& kernels_ = simd::kernels<simd::PointKernels>();
  Spacing spacing_;
  float scale_[3];
  std::size_t batch_;
  Pacer& pacer_;
  PointList queries_, targets_;
  std::deque<PointList> halves_, candidates_;  // one for each depth
  std::vector<double> squares_;
};

}  // namespace regionkit::surfaces
