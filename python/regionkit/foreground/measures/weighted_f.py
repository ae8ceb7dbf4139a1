"""Weighted F (Margolin et al., CVPR 2014): F of errors that are weighted by where they lie."""

from regionkit._core.foreground import weighted_f
from regionkit.foreground.measures.measure import Measure, Pair


def _score(pair: Pair) -> float:
    beta_squared = pair.protocol.weighted_f_beta_squared
    return weighted_f(pair.pixels, pair.truth, pair.histogram, beta_squared)


WEIGHTED_F = Measure("weighted_f", "weighted F", _score, symbol=r"F_\beta^w")
