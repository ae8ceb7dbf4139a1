"""Runs the chosen measures on a pair of maps, and names the scores in their means."""

import math
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from regionkit._base.arrays import Array
from regionkit._base.checks import one_of
from regionkit._base.errors import InputError
from regionkit._core import foreground as core
from regionkit.foreground.columns import COLUMN_SETS
from regionkit.foreground.inputs import soft_map
from regionkit.foreground.measures import MEASURE_OF, MEASURES, USUAL
from regionkit.foreground.measures.measure import Divisor, Pair, Protocol, Values

# What a caller may ask for, and the measures that it stands for.
_METRICS = {measure.name: [measure.name] for measure in MEASURES}
_METRICS |= {"usual": [*USUAL], "all": [*_METRICS]}
_METRICS |= {m.alias: [*_METRICS.get(m.alias, []), m.name] for m in MEASURES if m.alias}
_METRICS |= {name: [MEASURE_OF[s].name for s in scores] for name, scores in COLUMN_SETS.items()}


def _measures_for(name: str) -> list[str]:
    """A single score, such as "e_max", stands for its measure too."""
    if name in MEASURE_OF:
        return [MEASURE_OF[name].name]
    return _METRICS[one_of(name, "each of metrics", _METRICS)]


class Scored(NamedTuple):
    """One image's values, at its type's full bit depth and at a lower one.

    A uint8 map of 0 and 1 may be a mask or a faint map, and a uint16 map up to 255 may hold 8
    bits. Only the other images can tell, so such a map is scored both ways.
    """

    values: Values
    low_depth_values: Values  # the same object, if the depth makes no difference
    depth: Literal["full", "low", "either"]  # what the values suggest
    is_empty: bool  # the truth has no foreground


class Scorer:
    """Checks a caller's options, and scores images under them."""

    def __init__(
        self, metrics: Iterable[str] | str | None, stretch: bool, skip_empty: bool, divisor: Divisor
    ) -> None:
        names = USUAL if metrics is None else [metrics] if isinstance(metrics, str) else metrics
        if not (
            wanted := {measure for name in names for measure in _measures_for(str(name).lower())}
        ):
            raise InputError("metrics is empty: name at least one")
        self.reported = [measure for measure in MEASURES if measure.name in wanted]
        needed = wanted.union(*(measure.needs for measure in self.reported))
        self.computed = [measure for measure in MEASURES if measure.name in needed]
        self.score_names = [name for measure in self.reported for name in measure.labels()]
        self.protocol = Protocol(
            tuple(measure.name for measure in self.reported),
            bool(one_of(stretch, "stretch", (True, False))),
            bool(one_of(skip_empty, "skip_empty", (True, False))),
            one_of(divisor, "e_divisor", ("n-1", "n")),
        )
        # The usual five see only the stretched map, which is the same at any bit depth.
        self._ignores_depth = stretch and wanted <= set(USUAL)

    def __reduce__(self) -> tuple[Any, ...]:
        # A measure may hold a lambda, which cannot be pickled. Scores name exactly these measures.
        return Scorer, (self.score_names, *self.protocol[1:4])

    def score(self, pred: Array, truth: core.Truth) -> Scored:
        """Score one (H, W) prediction against a truth from `prepare_truth`."""
        pixels, full_scale = soft_map(pred)
        values, (low, high) = self._values(pixels, full_scale, truth)
        low_scale, is_empty = 1 if high <= 1 else 255, truth.area == 0
        if full_scale == 1 or high == 0:
            return Scored(values, values, "either", is_empty)
        if high > low_scale or low_scale == full_scale:
            return Scored(values, values, "full", is_empty)
        is_same = self._ignores_depth and (low, high) == (0, 1)
        low_depth_values = values if is_same else self._values(pixels, low_scale, truth)[0]
        return Scored(values, low_depth_values, "low" if low < high else "either", is_empty)

    def _values(self, pixels: Array, scale: float, truth: core.Truth) -> tuple[Values, Any]:
        """Return each measure's values, and the prediction's lowest and highest stored value."""
        histogram = core.histogram(pixels, truth, scale, self.protocol.stretch, False)
        pair = Pair(pixels, scale, truth, histogram, histogram.counts(), self.protocol)
        return {m.name: m.compute(pair) for m in self.computed}, histogram.range()

    def scores(self, means: Values) -> dict[str, float]:
        """Return the named scores in one image's values, or in the means of many."""
        scores = [s for m in self.reported for s in m.scores(m.combine(means, self.protocol))]
        return dict(zip(self.score_names, map(float, scores), strict=True))

    def curves(self, means: Values) -> dict[str, Array]:
        """Return the curves, by threshold from 0 to 255."""
        curves = {m.name: m.curve(m.combine(means, self.protocol)) for m in self.computed}
        return {name: curve for name, curve in curves.items() if curve is not None}

    def sort_key(self, values: Values) -> float:
        """Order images from the worst by the first measure, at the adaptive threshold if any."""
        first = self.computed[0]
        score = first.typical(first.combine(values, self.protocol))
        return math.inf if math.isnan(score) else -score if first.lower_is_better else score
