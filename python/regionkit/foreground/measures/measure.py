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
_ROWS = {"half": core.HALF, "adaptive": core.ADAPTIVE}
_SHORT = {"half": "0.5", "adaptive": "adp"}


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
    symbol
        LaTeX mathematics that stands for it in papers, if there is any.
    is_count
        Whether papers print it as a whole number.
    """

    name: str
    label: str
    compute: Callable[[Pair], Any]
    lower_is_better: bool = False
    alias: str | None = None
    needs: tuple[str, ...] = ()
    symbol: str = ""
    is_count: bool = False
    shape: ClassVar[tuple[int, ...]] = ()

    def combine(self, means: Values, protocol: Protocol) -> Any:
        """Return the value of a set of images, from the means of what was computed for each."""
        return means[self.name]

    def labels(self) -> dict[str, str]:
        """Return the name and the heading of each of its scores."""
        return {self.name: self.label}

    def symbols(self) -> dict[str, str]:
        """Return the LaTeX heading of each of its scores, or "" where its label will do."""
        return {self.name: self.symbol and f"${self.symbol}$"}

    def scores(self, value: Any) -> list[float]:
        """Return those scores, given a value from `combine`."""
        return [value]

    def curve(self, value: Any) -> Array | None:
        """Return its values by threshold, if it has any."""
        return None

    def typical(self, value: Any) -> float:
        """Return the one number by which images are ranked."""
        return float(value)


@dataclass(frozen=True)
class CurveMeasure(Measure):
    """A value for each row of `Pair.counts`. Its scores are read off the images' mean curve.

    Attributes
    ----------
    points
        The single thresholds that are among its scores.
    plot, against
        If reports draw it: the title, and "threshold" or the name of the curve along x.
    """

    points: tuple[Literal["half", "adaptive"], ...] = ("half", "adaptive")
    plot: str | None = None
    against: str = "threshold"
    shape: ClassVar[tuple[int, ...]] = (core.THRESHOLDS,)

    def labels(self) -> dict[str, str]:
        """Always name the variant: "e_max" is "max E"."""
        return {
            name: f"{self.label} at 0.5" if variant == "half" else f"{variant} {self.label}"
            for name, variant in self._variants().items()
        }

    def symbols(self) -> dict[str, str]:
        """Put the variant above the symbol."""
        return {
            name: self.symbol and rf"${self.symbol}^{{\mathrm{{{_SHORT.get(variant, variant)}}}}}$"
            for name, variant in self._variants().items()
        }

    def scores(self, value: Array) -> list[float]:
        """Return the values at the single thresholds, and the curve's mean and best."""
        curve = value[: core.LEVELS].tolist()
        best = min(curve) if self.lower_is_better else max(curve)
        return [*(value[_ROWS[p]] for p in self.points), math.fsum(curve) / core.LEVELS, best]

    def curve(self, value: Array) -> Array | None:
        """Leave out the single thresholds."""
        return value[: core.LEVELS]

    def typical(self, value: Array) -> float:
        """Take the adaptive threshold."""
        return float(value[core.ADAPTIVE])

    def _variants(self) -> dict[str, str]:
        variants = *self.points, "mean", "min" if self.lower_is_better else "max"
        return {f"{self.name}_{variant}": variant for variant in variants}
