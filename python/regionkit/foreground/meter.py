"""Scores for a stream of soft foreground maps."""

from collections.abc import Iterable
from typing import Self

from regionkit._base.arrays import ArrayLike
from regionkit._base.meters import Meter
from regionkit.foreground.inputs import each_map, prepare_truth
from regionkit.foreground.measures.measure import Divisor
from regionkit.foreground.result import ForegroundResult
from regionkit.foreground.scorer import Scorer
from regionkit.foreground.totals import Keeping, Totals


class ForegroundMeter(Meter):
    """Scores foreground maps as published tables do, and averages over the images.

    Parameters
    ----------
    metrics
        By default the usual five: "s_measure", "weighted_f", "mae", "e" and "f". "usual" stands
        for those and "all" for every measure. A score such as "iou_max", or a set of columns such
        as "dis5k", stands for what it needs. `regionkit foreground --help` lists the names.
    stretch
        Stretch each prediction that is not constant to run from 0 to 1. The `_half` scores,
        "mba", "boundary_iou" and "hce" take it before the stretch.
    skip_empty
        Leave out images whose truth has no foreground. They are counted either way.
    e_divisor
        What E-measure divides by: "n-1" as in published tables, or "n" as in its paper.
    per_image
        Keep each image's scores too. Without this, memory does not grow with the images.

    Examples
    --------
    >>> import regionkit as rk
    >>> meter = rk.ForegroundMeter(["mae", "iou"])
    >>> meter.update([[1.0, 0.75], [0.25, 0.0]], [[1, 1], [0, 0]])
    >>> meter.result().mae, meter.result().iou_half
    (0.125, 1.0)
    """

    def __init__(
        self,
        metrics: Iterable[str] | str | None = None,
        *,
        stretch: bool = True,
        skip_empty: bool = False,
        e_divisor: Divisor = "n-1",
        per_image: bool = False,
    ) -> None:
        self._scorer = Scorer(metrics, stretch, skip_empty, e_divisor)
        self._per_image = bool(per_image)
        self.reset()

    def reset(self) -> None:
        """Forget every image."""
        self._totals = Totals(self._scorer, Keeping(self._per_image))

    def update(self, pred: ArrayLike, truth: ArrayLike) -> None:
        """Add one map, a batch, or a list of maps of any sizes. On an error, nothing is added.

        Parameters
        ----------
        pred
            uint8 or uint16 levels, floats from 0 to 1, or bools. The shape is (H, W), (H, W, C),
            (N, H, W), (N, C, H, W) or (N, H, W, C), with one channel or three equal ones.
        truth
            Bools, 0/1 or 0/255, in any of those shapes.
        """
        for one in [self._scorer.score(p, prepare_truth(t)) for p, t in each_map(pred, truth)]:
            self._totals.add(one)

    def result(self) -> ForegroundResult:
        """Return the scores of the images so far.

        Returns
        -------
        ForegroundResult
            Scores and curves, averaged over the images.
        """
        return self._totals.result()

    def _options(self) -> dict[str, object]:
        return self._scorer.protocol._asdict() | {"per_image": self._per_image}

    def _include(self, other: Self) -> None:
        self._totals.merge(other._totals)

    def __repr__(self) -> str:
        metrics = list(self._scorer.protocol.metrics)
        return f"<ForegroundMeter of {self._totals.images} images, metrics={metrics}>"
