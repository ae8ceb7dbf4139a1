"""Multiscale IoU (Ahmadzadeh et al., ICIP 2021): the truth's edges that are found, on ten grids."""

from typing import Any

import numpy as np

from regionkit._base.arrays import Array
from regionkit._core import foreground as core
from regionkit.foreground.measures.measure import CurveMeasure, Measure, Pair


def area_under(shares: Array) -> Any:
    """Integrate over the grids, which are the last axis, by the trapezoid rule."""
    return (shares.sum(-1) - (shares[..., 0] + shares[..., -1]) / 2) / (shares.shape[-1] - 1)


def _at(pair: Pair, threshold: int) -> float:
    return float(area_under(core.grid_shares(pair.pixels, pair.truth, pair.histogram, threshold)))


def _curve(pair: Pair) -> Array:
    shares = core.grid_share_curves(pair.pixels, pair.truth, pair.histogram)
    values = np.zeros(core.THRESHOLDS)
    values[: core.LEVELS] = area_under(shares[: core.LEVELS])
    values[core.ADAPTIVE] = _at(pair, core.ADAPTIVE)
    return values


# One threshold takes far less time than the curve, so it can be asked for alone.
MSIOU_HALF = Measure("msiou_half", "MSIoU at 0.5", lambda pair: _at(pair, core.HALF), alias="msiou")
MSIOU = CurveMeasure("msiou", "MSIoU", _curve, points=("adaptive",))
