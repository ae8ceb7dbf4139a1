#pragma once

namespace regionkit::foreground {

// A set of values, by their number, their mean, and their summed squared distance from that mean.
struct Moments {
  double count = 0, mean = 0, scatter = 0;

  double sum() const { return count * mean; }
};

// The union of two sets. Equal values keep a scatter of exactly 0, which S-measure tests for.
inline Moments operator+(Moments a, Moments b) {
  if (a.count == 0) return b;
  const double count = a.count + b.count, apart = b.mean - a.mean;
  return {count, a.mean + apart * (b.count / count),
          a.scatter + b.scatter + apart * apart * (a.count * b.count / count)};
}

}  // namespace regionkit::foreground
