"""The widely copied `miou_calculation.py`, for masks of any size."""

from regionkit._base.arrays import ArrayLike
from regionkit._core import semantic as core
from regionkit.dropin._labels import count_cells
from regionkit.semantic.scores import exact_mean

__all__ = ["ConfusionMatrix"]

CLASSES, VOID = 21, 255  # PASCAL VOC's


class ConfusionMatrix:
    """Scores one pair of masks: call `construct`, and then `computeMiou`.

    Parameters
    ----------
    pred, actual
        The predicted and the true labels of PASCAL VOC: 0 to 20, and 255 for void.

    Attributes
    ----------
    cm : ndarray
        The confusion matrix, with a row for each true class.
    pred_count, actual_count, Nr, Dr : ndarray
        Each class's predicted pixels, true pixels, intersection and union.

    Examples
    --------
    >>> from regionkit.dropin.miou_calculation import ConfusionMatrix
    >>> matrix = ConfusionMatrix([0, 1, 1], [0, 0, 1])
    >>> matrix.construct()
    >>> matrix.computeMiou()
    0.5
    """

    def __init__(self, pred: ArrayLike, actual: ArrayLike) -> None:
        self.pred = pred
        self.actual = actual

    def construct(self) -> None:
        """Count the pixels, and set the attributes."""
        self._cells = cells = count_cells(self.pred, self.actual, CLASSES, VOID)
        self.cm = cells[:CLASSES]
        self.Nr, self.actual_count, self.pred_count, self.Dr = core.areas(cells)

    def computeMiou(self) -> float:
        """Score what `construct` counted.

        Returns
        -------
        float
            The mean IoU of the classes that either mask has.
        """
        return exact_mean(core.known_ious(self._cells, VOID))
