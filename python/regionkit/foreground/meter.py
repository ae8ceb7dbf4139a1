"""Scores for a stream of soft foreground maps."""

import copy
from collections.abc import Iterable

from regionkit._arrays import ArrayLike
from regionkit.foreground.inputs import paired_maps, prepare_truth
from regionkit.foreground.protocol import Divisor, make_protocol
from regionkit.foreground.results import ForegroundResult
from regionkit.foreground.scorer import Scorer
from regionkit.foreground.totals import Totals


class ForegroundMeter:
    """Scores foreground maps as published tables do, and averages over the images.

    Parameters
    ----------
    metrics
        By default the usual five: "s_measure", "weighted_f", "mae", "e" and "f". Others are "iou",
        "dice", "precision", "recall", "specificity", "fpr", "accuracy", "ber", "kappa",
        "f_of_means", "mba" and "boundary_iou"; "usual" and "all" stand for several.
    stretch
        Stretch each prediction that is not constant to run from 0 to 1.
    skip_empty
        Leave out images whose truth has no foreground. They are counted either way.
    e_divisor
        What E-measure divides by: "n-1" as in published tables, or "n" as in its paper.
    per_image
        Keep each image's scores too. Without this, memory does not grow with the images.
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
        self._scorer = Scorer(make_protocol(metrics, stretch, skip_empty, e_divisor))
        self._per_image = per_image
        self.reset()

    def reset(self) -> None:
        """Forget every image."""
        self._totals = Totals(self._scorer, self._per_image)

    def update(self, pred: ArrayLike, truth: ArrayLike) -> None:
        """Add one map or a batch. After an error, none of it has been added.

        `pred` holds uint8 or uint16 levels, floats from 0 to 1, or bools. `truth` holds bools,
        0/1 or 0/255. Shapes are (H, W), (H, W, C), (N, H, W), (N, C, H, W) or (N, H, W, C).
        """
        pred, truth = paired_maps(pred, truth)
        pairs = [(pred, truth)] if pred.ndim == 2 else zip(pred, truth, strict=True)
        for row in [self._scorer.row(*pair, prepare_truth(pair[1])) for pair in pairs]:
            self._totals.add(row)

    def result(self) -> ForegroundResult:
        """Return the scores of the images so far."""
        return self._totals.result()

    def __add__(self, other: "ForegroundMeter") -> "ForegroundMeter":
        if not isinstance(other, ForegroundMeter):
            return NotImplemented
        both = copy.copy(self)
        both.reset()
        both._totals.merge(self._totals)
        both._totals.merge(other._totals)
        return both

    def __radd__(self, start: int) -> "ForegroundMeter":
        """Let `sum(meters)` start from 0."""
        return copy.deepcopy(self) if start == 0 else NotImplemented

    def __repr__(self) -> str:
        metrics = list(self._scorer.protocol.metrics)
        return f"<ForegroundMeter of {self._totals.images} images, metrics={metrics}>"
