"""Multiscale IoU."""

from typing import Any

import numpy as np

from regionkit._base.arrays import Array, ArrayLike
from regionkit._base.checks import whole_number
from regionkit._core import foreground as core
from regionkit.dropin.py_sod_metrics._steps import is_black, mean_of, read_pair
from regionkit.foreground.measures.msiou import area_under

__all__ = ["MSIoU"]


class MSIoU:
    """The truth's edges that are found, on grids of many sizes (Ahmadzadeh et al., ICIP 2021).

    Parameters
    ----------
    with_dynamic, with_adaptive, with_binary
        Keep the curve, the score at the adaptive threshold, and the score above 0.5. Unlike the
        other curves, this one runs up from threshold 0, to 256.
    num_levels
        The number of grids, whose cells are powers of two from 1 to 512 pixels.

    Attributes
    ----------
    dynamic_results, adaptive_results, binary_results
        Each image's scores of that kind, or None.

    Examples
    --------
    >>> from regionkit.dropin import py_sod_metrics
    >>> measure = py_sod_metrics.MSIoU(False, False, with_binary=True)
    >>> measure.step([[255, 204], [51, 0]], [[255, 255], [0, 0]])
    >>> print(measure.get_results()["binary"].round(3))
    1.0
    """

    def __init__(
        self,
        with_dynamic: bool,
        with_adaptive: bool,
        *,
        with_binary: bool = False,
        num_levels: int = 10,
    ) -> None:
        self.dynamic_results: list[list[float]] | None = [] if with_dynamic else None
        self.adaptive_results: list[np.float64] | None = [] if with_adaptive else None
        self.binary_results: list[np.float64] | None = [] if with_binary else None
        count = whole_number(num_levels, "num_levels", 2, 1000)
        self._grids = np.linspace(0, core.GRIDS - 1, count, dtype=int)
        self.cell_sizes = 2**self._grids

    def step(self, pred: ArrayLike, gt: ArrayLike, normalize: bool = True) -> None:
        """Score one image.

        Parameters
        ----------
        pred, gt
            (H, W) maps from 0 to 255.
        normalize
            Stretch `pred` and threshold `gt`. If false, give floats from 0 to 1, and bools.
        """
        pair = _, _, histogram = read_pair(pred, gt, normalize)
        if self.dynamic_results is not None:
            self.dynamic_results.append(self._area(core.grid_share_curves(*pair)).tolist())
        if self.adaptive_results is not None and is_black(histogram):
            self.adaptive_results.append(self._area(core.grid_share_curves(*pair)[0]))
        elif self.adaptive_results is not None:
            self.adaptive_results.append(self._area(core.grid_shares(*pair, core.ADAPTIVE)))
        if self.binary_results is not None:
            self.binary_results.append(self._area(core.grid_shares(*pair, core.STRETCHED_HALF)))

    def get_results(self) -> dict[str, Any]:
        """Return the means over the images so far.

        Returns
        -------
        dict
            Whichever of "dynamic", "adaptive" and "binary" it keeps.
        """
        kept: dict[str, list[Any] | None] = {
            "dynamic": self.dynamic_results,
            "adaptive": self.adaptive_results,
            "binary": self.binary_results,
        }
        return {key: mean_of(found) for key, found in kept.items() if found is not None}

    def _area(self, shares: Array) -> Any:
        return area_under(shares[..., self._grids])
