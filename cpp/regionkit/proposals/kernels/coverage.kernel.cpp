#include "regionkit/proposals/kernels/coverage.hpp"

#include "regionkit/simd/vectors.hpp"

namespace regionkit::simd {
namespace {

using Floats = xsimd::batch<float>;
using std::size_t;

constexpr size_t batches = coverage_lanes / Floats::size;

Floats load(const float* values) { return Floats::load_unaligned(values); }

Floats shared_length(float start, float end, const float* starts, const float* ends) {
  return max(min(load(ends), Floats(end)) - max(load(starts), Floats(start)), Floats(0));
}

Floats fits(Box<float> box, float bonus, const BoxColumns& targets, size_t at) {
  const Floats shared = shared_length(box.x1, box.x2, targets.x1 + at, targets.x2 + at) *
                        shared_length(box.y1, box.y2, targets.y1 + at, targets.y2 + at);
  const Floats iou =
      shared / (load(targets.area + at) + (box.x2 - box.x1) * (box.y2 - box.y1) - shared);
  return select(iou > Floats(0.5f), iou + bonus, Floats(0));
}

[[gnu::flatten]] float gain(Box<float> box, float bonus, BoxColumns targets, const BoxRange* ranges,
                            size_t count) {
  Floats sums[batches] = {};
  for (const BoxRange* range = ranges; range < ranges + count; ++range) {
    for (size_t at = range->first, last = range->last; at < last;) {
      for (Floats& sum : sums) {
        const Floats added = fits(box, bonus, targets, at) - load(targets.covered + at);
        sum += load(targets.weight + at) * max(added, Floats(0));
        at += Floats::size;
      }
    }
  }
  float parts[coverage_lanes];
  for (size_t i = 0; i < batches; ++i) sums[i].store_unaligned(parts + i * Floats::size);
  for (size_t half = coverage_lanes / 2; half > 0; half /= 2) {
    for (size_t i = 0; i < half; ++i) parts[i] += parts[half + i];
  }
  return parts[0];
}

[[gnu::flatten]] void update(Box<float> box, float bonus, BoxColumns targets,
                             const BoxRange* ranges, size_t count) {
  for (const BoxRange* range = ranges; range < ranges + count; ++range) {
    for (size_t at = range->first, last = range->last; at < last; at += Floats::size) {
      max(fits(box, bonus, targets, at), load(targets.covered + at))
          .store_unaligned(targets.covered + at);
    }
  }
}

}  // namespace

REGIONKIT_PROVIDE(CoverageKernels, {gain, update})

}  // namespace regionkit::simd
