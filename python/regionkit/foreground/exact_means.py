"""Means from exact sums, which are the same in any order and however the images are split."""

from collections import Counter, defaultdict
from fractions import Fraction
from typing import Any

import numpy as np

from regionkit._core import foreground as core


class ExactMeans:
    """Averages named floats and arrays of any finite size, leaving out NaN.

    Two floats hold each sum. What they cannot hold is rare, and goes into a fraction.
    """

    def __init__(self, shapes: dict[str, tuple[int, ...]]) -> None:
        self._record = np.dtype([(name, float, shape) for name, shape in shapes.items()])
        self._sums = np.zeros((3, self._record.itemsize // 8))  # high, low, and the latest rest
        self._rests: defaultdict[int, Fraction] = defaultdict(Fraction)
        self._nans: Counter[int] = Counter()

    def add(self, values: dict[str, Any]) -> None:
        """Add one image's values, given in the order of `shapes`."""
        if core.add_exactly(self._sums, values):
            for at in np.flatnonzero(self._sums[2]).tolist():
                if np.isnan(rest := self._sums[2, at]):
                    self._nans[at] += 1
                else:
                    self._rests[at] += Fraction(rest)

    def merge(self, other: "ExactMeans") -> None:
        """Add the images of other means."""
        for part in other._sums[:2]:
            self.add({"all": part})
        for at, rest in other._rests.items():
            self._rests[at] += rest
        self._nans += other._nans

    def means(self, images: int) -> Any:
        """Return the means by name. Each sum is rounded once, as by `math.fsum`."""
        high, low, _ = self._sums
        sums, counts = high + low, np.full(len(high), float(images))
        for at, rest in self._rests.items():
            sums[at] = Fraction(high[at]) + Fraction(low[at]) + rest
        for at, nans in self._nans.items():
            counts[at] = images - nans or np.nan
        return (sums / counts).view(self._record)[0]
