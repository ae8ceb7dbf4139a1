"""The context measure (Wang et al., 2025): F of maps that are blurred in the truth's shape."""

from regionkit._core.foreground import context_measure
from regionkit.foreground.measures.measure import Measure, Pair

ALPHA, BETA_SQUARED = 6.0, 1.0


def _score(pair: Pair) -> float:
    return context_measure(pair.pixels, pair.truth, pair.histogram, ALPHA, BETA_SQUARED)


CONTEXT = Measure("context", "context", _score, alias="context_measure", symbol=r"C_\beta")
