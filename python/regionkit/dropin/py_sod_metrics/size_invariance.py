"""Scores in which each object's frame counts the same (Li et al., ICML 2024)."""

from typing import Any

import numpy as np

from regionkit._base.arrays import Array, ArrayLike
from regionkit._core import foreground as core
from regionkit.dropin.py_sod_metrics._steps import CURVE, mean_of, read_pair
from regionkit.dropin.py_sod_metrics.fmeasurev2 import FmeasureV2, _BaseHandler
from regionkit.dropin.py_sod_metrics.sod_metrics import MAE
from regionkit.foreground.measures.size_invariant import frame_counts

__all__ = ["SizeInvarianceFmeasureV2", "SizeInvarianceMAE"]


class SizeInvarianceFmeasureV2(FmeasureV2):
    """`FmeasureV2` on the frame around each object.

    A handler that is `sample_based` averages over an image's objects, and keeps their curves as
    the rows of one array. Any other pools the objects of all the images.

    Parameters
    ----------
    metric_handlers
        Handlers, by their keys in `get_results()`.

    Examples
    --------
    >>> from regionkit.dropin import py_sod_metrics
    >>> measure = py_sod_metrics.SizeInvarianceFmeasureV2()
    >>> measure.add_handler("f", py_sod_metrics.FmeasureHandler(False, True))
    >>> measure.step([[255, 204], [51, 0]], [[255, 255], [0, 0]])
    >>> print(measure.get_results()["f"]["adaptive"].round(3))
    0.812
    """

    def step(self, pred: ArrayLike, gt: ArrayLike, normalize: bool = True) -> None:
        """Score one image.

        Parameters
        ----------
        pred, gt
            (H, W) maps from 0 to 255.
        normalize
            Stretch `pred` and threshold `gt`. If false, give floats from 0 to 1, and bools.
        """
        self._require_handlers()
        parts = frame_counts(*read_pair(pred, gt, normalize), black_is_all=True)
        counts = np.concatenate([part.astype(np.int64) for part in parts])
        by_kind = dict(zip(("tp", "fp", "tn", "fn"), np.moveaxis(counts, -1, 0), strict=True))
        for handler in self._metric_handlers.values():
            _keep(handler, by_kind)

    def _mean_curve(self, handler: _BaseHandler) -> Any:
        return handler.dynamic_results if handler.sample_based else super()._mean_curve(handler)


def _keep(handler: _BaseHandler, counts: dict[str, Array]) -> None:
    scores = handler(**counts)
    if handler.dynamic_results is not None:
        curves = scores[:, CURVE]
        handler.dynamic_results += [curves] if handler.sample_based else list(curves)
    if handler.adaptive_results is not None:
        handler.adaptive_results.append(scores[:, core.ADAPTIVE].mean())
    if handler.binary_results is not None and handler.sample_based:
        handler.binary_results.append(scores[:, core.STRETCHED_HALF].mean())
    elif handler.binary_results is not None:
        for kind, by_frame in counts.items():
            handler.binary_results[kind] += by_frame[:, core.STRETCHED_HALF].sum()


class SizeInvarianceMAE(MAE):
    """The mean of each object's frame's MAE, and of that outside the frames.

    Attributes
    ----------
    maes
        Each image's score.

    Examples
    --------
    >>> from regionkit.dropin import py_sod_metrics
    >>> measure = py_sod_metrics.SizeInvarianceMAE()
    >>> measure.step([[255, 204], [51, 0]], [[255, 255], [0, 0]])
    >>> print(measure.get_results()["si_mae"].round(3))
    0.1
    """

    def step(self, pred: ArrayLike, gt: ArrayLike, normalize: bool = True) -> None:
        """Score one image.

        Parameters
        ----------
        pred, gt
            (H, W) maps from 0 to 255.
        normalize
            Stretch `pred` and threshold `gt`. If false, give floats from 0 to 1, and bools.
        """
        self.maes.append(np.float64(core.size_invariant_mae(*read_pair(pred, gt, normalize))))

    def get_results(self) -> dict[str, Any]:
        """Return the means over the images so far.

        Returns
        -------
        dict
            `{"si_mae": mean}`
        """
        return {"si_mae": mean_of(self.maes)}
