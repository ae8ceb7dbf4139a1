"""Batches of one-hot masks, read as MONAI's surface distances read them."""

import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_array, check_pair
from regionkit._base.checks import one_of
from regionkit._base.errors import InputError
from regionkit.semantic.surfaces.comparison import (
    Comparison,
    Convention,
    Spacing,
    checked_spacing,
    compare_masks,
)


class OneHotBatch:
    """The arguments that MONAI's three functions share, checked."""

    def __init__(
        self,
        y_pred: ArrayLike,
        y: ArrayLike,
        include_background: bool,
        distance_metric: str,
        spacing: Spacing,
        ignore_index: int | None,
    ) -> None:
        one_of(distance_metric, "distance_metric", ["euclidean"])
        self._given, self._ignored = y_pred, ignore_index
        self._pred, self._truth = as_array(y_pred, "y_pred"), as_array(y, "y")
        check_pair(self._pred, self._truth)
        if not 3 <= self._truth.ndim <= 5:
            raise InputError(
                f"y_pred and y must be (batch, classes, H, W[, D]), not {self._truth.shape}"
            )
        cases, channels, *sides = self._truth.shape
        self.classes = range(0 if include_background or channels == 1 else 1, channels)
        is_per_case = spacing is not None and as_array(spacing, "spacing").ndim == 2
        spacings = list(np.asarray(spacing)) if is_per_case else [spacing] * cases
        if len(spacings) != cases:
            raise InputError(f"the batch has {cases} cases, but spacing has {len(spacings)}")
        self._spacings = [checked_spacing(one, len(sides)) for one in spacings]
        # MONAI numbers a lone channel 1, unless it is told to include the background.
        self._first_number = 0 if include_background else 1

    def scores(
        self,
        score: Callable[[Comparison], float],
        if_one_is_empty: float,
        *,
        convention: Convention = "monai",
        percentile: float = 100,
        tolerances: Sequence[float] = (),
        skips_ignored: bool = False,
        cuts_ignored: bool = False,
    ) -> Any:
        """Return float32 (batch, classes); a tensor on the prediction's device, if it is one."""
        scores = np.full((len(self._truth), len(self.classes)), math.nan, np.float32)
        for case, spacing in enumerate(self._spacings):
            kept = self._kept_voxels(self._truth[case]) if cuts_ignored else None
            for at, channel in enumerate(self.classes):
                number = at + self._first_number
                if skips_ignored and number == self._ignored:
                    continue
                pred, truth = (_mask(x[case, channel], kept) for x in (self._pred, self._truth))
                tolerance = tolerances[at] if tolerances else 0
                found = compare_masks(
                    pred, truth, spacing, convention, tolerance=tolerance, percentile=percentile
                )
                voxels = {"truth": found.true_voxels, "prediction": found.pred_voxels}
                if any(voxels.values()):
                    scores[case, at] = score(found) if all(voxels.values()) else if_one_is_empty
                for side in voxels:
                    if not voxels[side] and number != self._ignored:
                        warnings.warn(f"the {side} has no voxel of class {number}", stacklevel=3)
        if not hasattr(self._given, "detach"):
            return scores
        import torch

        return torch.from_numpy(scores).to(self._given.device)

    def _kept_voxels(self, truth: Array) -> Array | None:
        if self._ignored is None:
            return None
        if len(truth) == 1:
            return np.asarray(truth[0] != self._ignored)
        is_class = 0 <= self._ignored < len(truth)
        return np.asarray(truth[self._ignored] == 0 if is_class else truth.sum(axis=0) > 0)


def _mask(channel: Array, kept: Array | None) -> Array:
    mask = channel if channel.dtype == np.bool_ else channel == 1
    return mask if kept is None else mask & kept
