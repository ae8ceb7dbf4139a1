// Human correction efforts (Qin et al., ECCV 2022): the mouse clicks that would mend a mask.
// A wrong region costs one click if it can be selected whole. Otherwise it costs the corners of the
// polygons that cut it from what must stay. Errors within `relax` pixels of the outline are
// forgiven, unless they break the truth's skeleton.
#pragma once

#include "regionkit/base/pacer.hpp"
#include "regionkit/foreground/bit_map.hpp"

namespace regionkit::foreground {

// The three maps have one shape. A polygon may stray `tolerance` pixels from an outline.
std::int64_t correction_effort(const BitMap& pred, const BitMap& truth, const BitMap& skeleton,
                               int relax, double tolerance, Pacer& pacer);

}  // namespace regionkit::foreground
