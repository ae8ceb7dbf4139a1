#include "regionkit/foreground/s_measure.hpp"

#include <cmath>

namespace regionkit::foreground {
namespace {

double object_similarity(double mean, Moments side) {
  const double deviation = side.count > 1 ? std::sqrt(side.scatter / (side.count - 1)) : 0;
  return 2 * mean / (mean * mean + 1 + deviation + eps);
}

double structural_similarity(PerClass<Moments> quadrant) {
  const auto [outside, inside] = quadrant;
  const Moments pred = outside + inside;
  const Moments truth = Moments{outside.count, 0, 0} + Moments{inside.count, 1, 0};
  const double freedom = pred.count - 1 + eps;
  const double covariance = truth.scatter * (inside.mean - outside.mean) / freedom;
  const double variances = (pred.scatter + truth.scatter) / freedom;
  const double above = 4 * pred.mean * truth.mean * covariance;
  const double below = (pred.mean * pred.mean + truth.mean * truth.mean) * variances;
  return below == 0 ? 1 : above / (below + eps);
}

}  // namespace

double s_measure(const Histogram& histogram, double alpha) {
  const auto [outside, inside] = histogram.whole;
  if (inside.count == 0) return 1 - outside.mean;
  if (outside.count == 0) return inside.mean;

  const double object = inside.count * object_similarity(inside.mean, inside) +
                        outside.count * object_similarity(1 - outside.mean, outside);
  double region = 0;
  for (const auto& quadrant : histogram.quadrants) {
    const double area = quadrant.background.count + quadrant.foreground.count;
    if (area > 0) region += area * structural_similarity(quadrant);
  }
  return std::max((alpha * object + (1 - alpha) * region) / (inside.count + outside.count), 0.0);
}

}  // namespace regionkit::foreground
