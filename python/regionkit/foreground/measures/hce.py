"""Human correction efforts (Qin et al., ECCV 2022): the mouse clicks that would mend a mask."""

from regionkit._base.grey import above_mid_grey
from regionkit._core.foreground import correction_effort_above
from regionkit.foreground.measures.measure import Measure, Pair

# In pixels: the errors that are forgiven, and how far a drawn polygon may stray.
RELAX, TOLERANCE = 5, 2.0


def _score(pair: Pair) -> float:
    pixels, level = above_mid_grey(pair.pixels, pair.full_scale)
    return correction_effort_above(pixels, level, pair.truth, RELAX, TOLERANCE)


HCE = Measure(
    "hce", "HCE", _score, lower_is_better=True, symbol=r"\mathrm{HCE}_\gamma", is_count=True
)
