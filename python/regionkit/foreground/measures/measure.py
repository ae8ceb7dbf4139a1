"""What a measure is given, and what it must say about itself."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple, TypeAlias

from regionkit._base.arrays import Array
from regionkit._core import foreground as core

Divisor: TypeAlias = Literal["n-1", "n"]
# Each measure's float or array: for one image, or averaged over many.
Values: TypeAlias = dict[str, Any]


class Protocol(NamedTuple):
    """Which metrics are computed, and how. The defaults are those of published tables."""

    metrics: tuple[str, ...]
    stretch: bool = True
    skip_empty: bool = False
    e_divisor: Divisor = "n-1"
    f_beta_squared: float = 0.3
    weighted_f_beta_squared: float = 1.0
    s_alpha: float = 0.5


@dataclass(slots=True)
class Pair:
    """A prediction and its truth, in every form that a measure may read.

    Attributes
    ----------
    pixels, full_scale
        The (H, W) prediction as stored, and the stored value that means 1.
    truth
        `truth.mask()` gives its pixels. What the core derives from it is shared among methods.
    histogram
        The range and moments of the prediction, after any stretch.
    counts
        A row of tp, fp, tn and fn for each threshold.
    protocol
        The caller's options.
    """

    pixels: Array
    full_scale: float
    truth: core.Truth
    histogram: core.Histogram
    counts: Array
    protocol: Protocol


@dataclass(frozen=True)
class Measure:
    """One number for each image, averaged over the images for which it is not NaN.

    A measure whose images combine in another way overrides `combine`, and `shape` if it
    needs several numbers from each.

    Attributes
    ----------
    name, alias
        What `metrics=` and `--metrics` call it. `name` also names its score in a result.
    label
        Its heading in a table.
    compute
        Scores one `Pair`. It returns a float, or a float64 array of `shape`.
    lower_is_better
        Decides which cells are bold, and which images are the worst.
    needs
        Names of other measures that are computed with it, whose means `combine` may read.
    """

    name: str
    label: str
    compute: Callable[[Pair], Any]
    lower_is_better: bool = False
    alias: str | None = None
    needs: tuple[str, ...] = ()
    shape: ClassVar[tuple[int, ...]] = ()

    def combine(self, means: Values, protocol: Protocol) -> Any:
        """Return the value of a set of images, from the means of what was computed for each."""
        return means[self.name]

    def labels(self) -> dict[str, str]:
        """Return the name and the heading of each of its scores."""
        return {self.name: self.label}

    def scores(self, value: Any) -> list[float]:
        """Return those scores, given a value from `combine`."""
        return [value]


@dataclass(frozen=True)
class CurveMeasure(Measure):
    """A value for each row of `Pair.counts`. Its scores are read off the images' mean curve.

    Attributes
    ----------
    at_half
        Whether the value at 0.5 is among its scores.
    plot, against
        If reports draw it: the title, and "threshold" or the name of the curve along x.
    """

    at_half: bool = True
    plot: str | None = None
    against: str = "threshold"
    shape = (core.THRESHOLDS,)

    def labels(self) -> dict[str, str]:
        """Always name the variant: "e_max" is "max E"."""
        variants = "adaptive", "mean", "min" if self.lower_is_better else "max"
        half = {f"{self.name}_half": f"{self.label} at 0.5"} if self.at_half else {}
        return half | {f"{self.name}_{variant}": f"{variant} {self.label}" for variant in variants}

    def scores(self, value: Array) -> list[float]:
        """Return the values at 0.5 and at the adaptive threshold, and the curve's mean and best."""
        curve, half = value[: core.LEVELS].tolist(), [value[core.HALF]] if self.at_half else []
        best = min(curve) if self.lower_is_better else max(curve)
        return [*half, value[core.ADAPTIVE], math.fsum(curve) / core.LEVELS, best]
