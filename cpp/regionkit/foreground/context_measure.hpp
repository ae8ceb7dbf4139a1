// The context measure (Wang et al., 2025) is F of two terms. Its precision is the mean of the
// filtered truth under the prediction. Its recall is the mean of (1 - e^-v) / (1 - e^-1) under the
// truth, where v is the filtered prediction. Both maps are mirrored at their edges.
#pragma once

#include "regionkit/base/pacer.hpp"
#include "regionkit/foreground/context_filter.hpp"
#include "regionkit/foreground/soft_map.hpp"

namespace regionkit::foreground {

// The filter is that of the truth.
double context_measure(const SoftMap& pred, const Truth& truth, ContextFilter& filter,
                       double beta_squared, Pacer& pacer);

}  // namespace regionkit::foreground
