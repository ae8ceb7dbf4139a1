"""The widely copied `miou_calculation.py`, for masks of any size."""

from regionkit._base.arrays import ArrayLike
from regionkit._core import semantic as core
from regionkit.dropin._labels import count_cells
from regionkit.semantic.scores import exact_mean

__all__ = ["ConfusionMatrix"]

CLASSES, VOID = 21, 255  # PASCAL VOC's


class ConfusionMatrix:
    """Scores one pair of masks: call `construct`, and then `computeMiou`."""

    def __init__(self, pred: ArrayLike, actual: ArrayLike) -> None:
        self.pred = pred
        self.actual = actual

    def construct(self) -> None:
        """Set `cm`, `pred_count`, `actual_count`, the intersections `Nr` and the unions `Dr`."""
        self._cells = cells = count_cells(self.pred, self.actual, CLASSES, VOID)
        self.cm = cells[:CLASSES]
        self.Nr, self.actual_count, self.pred_count, self.Dr = core.areas(cells)

    def computeMiou(self) -> float:
        """Return the mean IoU of the classes that either mask has."""
        return exact_mean(core.known_ious(self._cells, VOID))
