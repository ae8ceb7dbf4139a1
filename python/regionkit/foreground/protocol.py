"""The choices that a set of foreground scores depends on."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from regionkit._base.checks import one_of
from regionkit._base.errors import InputError
from regionkit._core import foreground as core

Divisor: TypeAlias = Literal["n-1", "n"]
DIVISORS: tuple[Divisor, ...] = ("n-1", "n")

# These have a value at every threshold.
COUNT_METRICS = tuple(kind.name for kind in core.CountScore)
# These have one value an image.
IMAGE_METRICS = ("s_measure", "weighted_f", "mae", "mba", "boundary_iou")
METRICS = (*IMAGE_METRICS, *COUNT_METRICS, "f_of_means")
# For these, lower is better.
ERROR_METRICS = ("mae", "fpr", "ber")
USUAL_METRICS = ("s_measure", "weighted_f", "mae", "e", "f")
_SYNONYMS = {
    "usual": USUAL_METRICS,
    "all": METRICS,
    "s": ("s_measure",),
    "e_measure": ("e",),
    "f_measure": ("f",),
}


class Protocol(NamedTuple):
    """Which metrics are computed, and how. The defaults are those of published tables."""

    metrics: tuple[str, ...] = USUAL_METRICS
    stretch: bool = True
    skip_empty: bool = False
    e_divisor: Divisor = "n-1"
    f_beta_squared: float = 0.3
    weighted_f_beta_squared: float = 1.0
    s_alpha: float = 0.5


def make_protocol(
    metrics: Iterable[str] | str | None, stretch: bool, skip_empty: bool, e_divisor: Divisor
) -> Protocol:
    """Check a caller's options, and put the metrics in their standard order."""
    names = USUAL_METRICS if metrics is None else [metrics] if isinstance(metrics, str) else metrics
    wanted: set[str] = set()
    for name in names:
        known = one_of(str(name).lower(), "each of metrics", (*METRICS, *_SYNONYMS))
        wanted.update(_SYNONYMS.get(known, [known]))
    if not wanted:
        raise InputError("metrics is empty: name at least one")
    return Protocol(
        tuple(name for name in METRICS if name in wanted),
        bool(one_of(stretch, "stretch", (True, False))),
        bool(one_of(skip_empty, "skip_empty", (True, False))),
        one_of(e_divisor, "e_divisor", DIVISORS),
    )
