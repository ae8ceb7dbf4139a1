"""The context measure. Its camouflage form, which needs the photo, is absent."""

from typing import Any

import numpy as np

from regionkit._base.arrays import ArrayLike
from regionkit._base.checks import real_number
from regionkit._core import foreground as core
from regionkit.dropin.py_sod_metrics._steps import mean_of, read_pair

__all__ = ["ContextMeasure"]


class ContextMeasure:
    """F of maps that are blurred in the truth's shape (Wang et al., 2025).

    Parameters
    ----------
    beta2
        The square of the weight of its recall against its precision.
    alpha
        The size of the blur, from 0.01 to 100 pixels.

    Attributes
    ----------
    scores
        Each image's score.

    Examples
    --------
    >>> from regionkit.dropin import py_sod_metrics
    >>> measure = py_sod_metrics.ContextMeasure()
    >>> measure.step([[255, 204], [51, 0]], [[255, 255], [0, 0]])
    >>> print(measure.get_results()["cm"].round(3))
    0.919
    """

    def __init__(self, beta2: float = 1.0, alpha: float = 6.0) -> None:
        self.beta2 = real_number(beta2, "beta2")
        self.alpha = real_number(alpha, "alpha", 0.01, 100)
        self.scores: list[np.float64] = []

    def step(self, pred: ArrayLike, gt: ArrayLike, normalize: bool = True) -> None:
        """Score one image.

        Parameters
        ----------
        pred, gt
            (H, W) maps from 0 to 255.
        normalize
            Stretch `pred` and threshold `gt`. If false, give floats from 0 to 1, and bools.
        """
        pair = read_pair(pred, gt, normalize)
        self.scores.append(np.float64(core.context_measure(*pair, self.alpha, self.beta2)))

    def get_results(self) -> dict[str, Any]:
        """Return the means over the images so far.

        Returns
        -------
        dict
            `{"cm": mean}`
        """
        return {"cm": mean_of(self.scores)}
