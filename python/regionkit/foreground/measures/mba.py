"""Mean boundary accuracy (Cheng et al., CVPR 2020). It is NaN for a truth with no boundary."""

from regionkit._base.grey import above_mid_grey
from regionkit._core.foreground import boundary_accuracy
from regionkit.foreground.measures.measure import Measure

MBA = Measure(
    "mba", "mBA", lambda p: boundary_accuracy(*above_mid_grey(p.pixels, p.full_scale), p.truth)
)
