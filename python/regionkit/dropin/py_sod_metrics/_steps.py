"""What every `step` and `get_results` does."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_buffer
from regionkit._base.errors import InputError, InputTypeError
from regionkit._core import foreground as core
from regionkit._core.foreground import ADAPTIVE_CUT, LEVELS
from regionkit.foreground.inputs import MID_GREY, binary_map, paired_maps, soft_map

CURVE = slice(LEVELS - 1, None, -1)


class Pair(NamedTuple):
    pixels: Array
    truth: core.Truth
    tally: core.Tally

    def counts(self) -> Array:
        """Rows of tp, fp, tn and fn, one for each cut."""
        counts = self.tally.counts()
        # Published tables take all of an all-black map as foreground, since its threshold is 0.
        if self.tally.mean() == 0:
            counts[ADAPTIVE_CUT] = counts[0]
        return counts


def read_pair(pred: ArrayLike, gt: ArrayLike, normalize: bool) -> Pair:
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
    truth = _read_truth(gt)
    unit = 255 if normalize and kind != "b" else 1
    return Pair(pixels, truth, core.tally(pixels, truth, unit, normalize, True))


def _read_truth(gt: Array) -> core.Truth:
    kind = gt.dtype.kind
    if kind == "b":
        return core.Truth(as_buffer(gt), 0)
    if kind == "f" and np.isnan(gt.max()):
        raise InputError("gt holds NaN")
    if kind == "u" and gt.itemsize == 1:
        truth = core.Truth(as_buffer(gt), MID_GREY)
    else:
        truth = core.Truth(as_buffer(gt > MID_GREY), 0)
    return truth if truth.area or gt.max() > 1 else core.Truth(*binary_map(gt, "gt"))


def count_scores(counts: Array, kinds: Sequence[core.CountScore], beta_squared: float = 0) -> Array:
    """Score counts as the peer does: E divides by N - 1, and two empty maps have no overlap."""
    return core.count_scores(counts, kinds, beta_squared, False, 0)


def mean_of(values: list[Any]) -> Any:
    if not values:
        raise InputError("no image has been scored yet: call step() first")
    return np.mean(np.array(values, np.float64), axis=0)
