"""MONAI's functions for surface distances. They take and return tensors, or else arrays."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from regionkit._base.arrays import ArrayLike
from regionkit._base.checks import real_number
from regionkit._base.errors import InputError
from regionkit.dropin._one_hot import OneHotBatch
from regionkit.semantic.surfaces.comparison import Comparison, Spacing, float32_limit

__all__ = ["compute_average_surface_distance", "compute_hausdorff_distance", "compute_surface_dice"]


def compute_hausdorff_distance(
    y_pred: ArrayLike,
    y: ArrayLike,
    include_background: bool = False,
    distance_metric: str = "euclidean",
    percentile: float | None = None,
    directed: bool = False,
    spacing: Spacing = None,
    ignore_index: int | None = None,
) -> Any:
    """Return the Hausdorff distance of each case and class.

    Parameters
    ----------
    y_pred, y
        One-hot masks of shape (batch, classes, H, W) or (batch, classes, H, W, D).
    include_background
        Score channel 0 too. A lone channel is always scored.
    distance_metric
        Only "euclidean".
    spacing
        A voxel's size: one number, one for each axis, or those for each case of the batch.
    percentile
        From 0 to 100; by default the largest distance.
    directed
        Measure only from the prediction to the truth.
    ignore_index
        A class that scores NaN.

    Returns
    -------
    tensor or ndarray
        float32 (batch, classes): infinite where one side is empty, and NaN where both are.

    Examples
    --------
    >>> from regionkit.dropin.monai import compute_hausdorff_distance
    >>> compute_hausdorff_distance([[[[1, 1, 0, 0]]]], [[[[0, 1, 0, 1]]]]).tolist()
    [[2.0]]
    """
    batch = OneHotBatch(y_pred, y, include_background, distance_metric, spacing, ignore_index)
    chosen = 100 if percentile is None else real_number(percentile, "percentile", 0, 100)

    def score(found: Comparison) -> float:
        return found.forward.percentiles[0] if directed else found.percentile()

    return batch.scores(score, math.inf, percentile=chosen, skips_ignored=True)


def compute_average_surface_distance(
    y_pred: ArrayLike,
    y: ArrayLike,
    include_background: bool = False,
    symmetric: bool = False,
    distance_metric: str = "euclidean",
    spacing: Spacing = None,
    ignore_index: int | None = None,
    per_component: bool = False,
) -> Any:
    """Return the average surface distance of each case and class.

    Parameters
    ----------
    y_pred, y
        One-hot masks of shape (batch, classes, H, W) or (batch, classes, H, W, D).
    include_background
        Score channel 0 too. A lone channel is always scored.
    distance_metric
        Only "euclidean".
    spacing
        A voxel's size: one number, one for each axis, or those for each case of the batch.
    symmetric
        Average both directions together, and not only that from the prediction to the truth.
    ignore_index
        A class that gives no warning when it is empty.
    per_component
        Only False.

    Returns
    -------
    tensor or ndarray
        float32 (batch, classes): infinite where one side is empty, and NaN where both are.

    Examples
    --------
    >>> from regionkit.dropin.monai import compute_average_surface_distance
    >>> compute_average_surface_distance([[[[1, 1, 0, 0]]]], [[[[0, 1, 0, 1]]]]).tolist()
    [[0.5]]
    """
    if per_component:
        raise InputError("per_component=True is not supported: use MONAI's own function")
    batch = OneHotBatch(y_pred, y, include_background, distance_metric, spacing, ignore_index)
    return batch.scores(lambda found: found.assd if symmetric else found.forward.mean, math.inf)


def compute_surface_dice(
    y_pred: ArrayLike,
    y: ArrayLike,
    class_thresholds: Sequence[float],
    include_background: bool = False,
    distance_metric: str = "euclidean",
    spacing: Spacing = None,
    use_subvoxels: bool = False,
    ignore_index: int | None = None,
) -> Any:
    """Return the surface Dice of each case and class.

    Parameters
    ----------
    y_pred, y
        One-hot masks of shape (batch, classes, H, W) or (batch, classes, H, W, D).
    include_background
        Score channel 0 too. A lone channel is always scored.
    distance_metric
        Only "euclidean".
    spacing
        A voxel's size: one number, one for each axis, or those for each case of the batch.
    class_thresholds
        The tolerance of each class that is scored.
    use_subvoxels
        Weigh the surface by its area, as DeepMind's package does.
    ignore_index
        A true class that is cut out of both sides. Any other number cuts out the voxels of no
        true class.

    Returns
    -------
    tensor or ndarray
        float32 (batch, classes): 0 where one side is empty, and NaN where both are.

    Examples
    --------
    >>> from regionkit.dropin.monai import compute_surface_dice
    >>> compute_surface_dice([[[[1, 1, 0, 0]]]], [[[[0, 1, 0, 1]]]], [1]).tolist()
    [[0.75]]
    """
    batch = OneHotBatch(y_pred, y, include_background, distance_metric, spacing, ignore_index)
    if len(class_thresholds) != len(batch.classes):
        raise InputError(
            f"{len(batch.classes)} classes are scored, but class_thresholds has "
            f"{len(class_thresholds)} values"
        )
    given = np.asarray(class_thresholds).tolist()
    return batch.scores(
        lambda found: found.nsd,
        0,
        convention="deepmind" if use_subvoxels else "monai",
        tolerances=[float32_limit(real_number(value, "class_thresholds")) for value in given],
        cuts_ignored=True,
    )
