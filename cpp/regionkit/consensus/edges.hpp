// A box's four edges as one vector, in units of a nearby box's width and height.
#pragma once

#include <array>
#include <span>

#include "regionkit/consensus/crowd.hpp"

namespace regionkit::consensus {

// Every CPU that we support has this width, and each lane is plain IEEE arithmetic.
using Edges = float __attribute__((vector_size(16)));

inline float mean_of(Edges edges) { return (edges[0] + edges[1] + edges[2] + edges[3]) / 4; }

inline Edges offsets_from(const Box<double>& frame, const Box<double>& box) {
  const double x = 1 / frame.width(), y = 1 / frame.height();
  return Edges{float((box.x1 - frame.x1) * x), float((box.y1 - frame.y1) * y),
               float((box.x2 - frame.x2) * x), float((box.y2 - frame.y2) * y)};
}

inline Box<double> moved_by(const Box<double>& frame, Edges offsets) {
  return {frame.x1 + offsets[0] * frame.width(), frame.y1 + offsets[1] * frame.height(),
          frame.x2 + offsets[2] * frame.width(), frame.y2 + offsets[3] * frame.height()};
}

// Rounds to a multiple of 2^-26. Sums of these are exact below 2^27, so their order cannot matter.
inline double summable(double term) {
  constexpr double shift = 0x1.8p26;
  return (term + shift) - shift;
}

class EdgeSum {
 public:
  void add(Edges terms) {
    for (int edge = 0; edge < 4; ++edge) sums_[edge] += summable(terms[edge]);
  }
  Edges value() const {
    return Edges{float(sums_[0]), float(sums_[1]), float(sums_[2]), float(sums_[3])};
  }

 private:
  std::array<double, 4> sums_{};
};

}  // namespace regionkit::consensus
