// S-measure (Fan et al., ICCV 2017): alpha * object similarity + (1 - alpha) * region similarity.
// The first asks for a high, even prediction on each side of the truth; the second is the mean
// structural similarity of four quadrants, weighted by their area.
#pragma once

#include "regionkit/foreground/histogram.hpp"

namespace regionkit::foreground {

double s_measure(const Histogram& histogram, double alpha);

}  // namespace regionkit::foreground
