"""What every `step` and `get_results` does."""

from typing import Any

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_buffer
from regionkit._base.errors import InputError, InputTypeError
from regionkit._base.grey import MID_GREY, above_mid_grey
from regionkit._core import foreground as core
from regionkit.foreground.inputs import full_scale_of, paired_maps, soft_map

CURVE = slice(core.LEVELS - 1, None, -1)


def read_pair(
    pred: ArrayLike, gt: ArrayLike, normalize: bool
) -> tuple[Array, core.Truth, core.Histogram]:
    pred, gt = paired_maps(pred, gt)
    if pred.ndim != 2:
        raise InputError(f"step takes one map, not a batch of {len(pred)}")
    kind = pred.dtype.kind
    if not normalize and kind != "f":
        raise InputTypeError(f"pred must hold floats when normalize is False, not {pred.dtype}")
    if not normalize and gt.dtype.kind != "b":
        raise InputTypeError(f"gt must hold bools when normalize is False, not {gt.dtype}")
    is_wide_integer = kind == "i" or (kind == "u" and pred.itemsize > 2)
    pixels, _ = soft_map(pred.astype(np.float64) if is_wide_integer else pred)
    truth, full_scale = _read_truth(gt), 255 if normalize and kind != "b" else 1
    return pixels, truth, core.histogram(pixels, truth, full_scale, normalize, True)


def read_counts(pred: ArrayLike, gt: ArrayLike, normalize: bool) -> Array:
    """Return a row of tp, fp, tn and fn for each threshold."""
    *_, histogram = read_pair(pred, gt, normalize)
    counts = histogram.counts()
    if is_black(histogram):
        counts[core.ADAPTIVE] = counts[0]
    return counts


def is_black(histogram: core.Histogram) -> bool:
    """Published tables take all of a black map as foreground, since its adaptive threshold is 0."""
    (_, outside_mean, _), (_, inside_mean, _) = histogram.moments()
    return outside_mean == inside_mean == 0


def _read_truth(gt: Array) -> core.Truth:
    kind = gt.dtype.kind
    if kind == "b":
        return core.Truth(as_buffer(gt), 0)
    if kind == "f" and np.isnan(gt.max()):
        raise InputError("gt holds NaN")
    if gt.dtype == np.uint8:
        truth = core.Truth(as_buffer(gt), MID_GREY)
    else:
        truth = core.Truth(as_buffer(gt > MID_GREY), 0)
    if truth.area or gt.max() > 1:
        return truth
    return core.Truth(*above_mid_grey(gt, full_scale_of(gt, "gt")))  # a truth of 0 and 1


def score_counts(name: str, counts: Array, beta_squared: float = 0.0) -> Array:
    """Score counts as PySODMetrics does: E divides by N - 1, and two empty maps have no overlap."""
    return core.confusion_scores(name, counts, beta_squared, False, 0.0)


def mean_of(values: list[Any]) -> Any:
    if not values:
        raise InputError("no image has been scored yet: call step() first")
    return np.mean(np.array(values, np.float64), axis=0)
