"""Size-invariant F and MAE (Li et al., ICML 2024): each object's frame counts the same."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from regionkit._base.arrays import Array
from regionkit._core import foreground as core
from regionkit.foreground.measures.measure import CurveMeasure, Measure, Pair

# A speckled truth may have a million objects, whose counts would not fit in memory.
FRAMES_AT_ONCE = 64


def frame_counts(
    pixels: Array, truth: core.Truth, histogram: core.Histogram, black_is_all: bool = False
) -> Iterator[Array]:
    """Yield tp, fp, tn and fn by frame and threshold, for a few frames at a time."""
    for first in count(0, FRAMES_AT_ONCE):
        counts = core.frame_counts(pixels, truth, histogram, first, FRAMES_AT_ONCE, black_is_all)
        if not len(counts):
            return
        yield counts


def _f_scores(pair: Pair) -> Array:
    sums, frames = np.zeros(4), 0
    for counts in frame_counts(pair.pixels, pair.truth, pair.histogram):
        rows, weight = counts.reshape(-1, 4), pair.protocol.f_beta_squared
        f = core.confusion_scores("f", rows, weight, False, 0.0).reshape(len(counts), -1)
        curves = f[:, : core.LEVELS]
        sums += np.sum([f[:, core.HALF], f[:, core.ADAPTIVE], curves.mean(1), curves.max(1)], 1)
        frames += len(counts)
    return sums / frames


class _BestOfEachObject(CurveMeasure):
    """Each object has its own best threshold, so an image gives its four scores and no curve."""

    shape = (4,)

    def scores(self, value: Array) -> list[float]:
        return list(value)

    def curve(self, value: Array) -> None:
        return None

    def typical(self, value: Array) -> float:
        return float(value[1])


SI_F = _BestOfEachObject("si_f", "SI-F", _f_scores, symbol=r"\mbox{SI-}F_\beta")
SI_MAE = Measure(
    "si_mae",
    "SI-MAE",
    lambda pair: core.size_invariant_mae(pair.pixels, pair.truth, pair.histogram),
    lower_is_better=True,
)
