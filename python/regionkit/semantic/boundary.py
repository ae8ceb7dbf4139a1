"""Boundary IoU: IoU within a band along the inside of each class's outline."""

import math

import numpy as np

from regionkit._base.arrays import Array, ArrayLike
from regionkit._base.checks import real_number
from regionkit._base.errors import InputError
from regionkit._core import semantic as core
from regionkit.semantic.encoding import plain_encoding
from regionkit.semantic.inputs import IgnoreIndex, classes_and_void, label_buffer, label_pair

BAND_RATIO = 0.02


def boundary_counts(
    pred: ArrayLike,
    truth: ArrayLike,
    num_classes: int,
    *,
    ignore_index: IgnoreIndex = "auto",
    ratio: float = BAND_RATIO,
) -> Array:
    """Return each class's intersection and union of bands, as the rows of an int64 (2, C) array.

    The masks are (H, W), of any integer type or bool. A band is `ratio` of the image's diagonal
    wide, and at least one pixel. The image's edge counts as an outline.
    """
    count, void = classes_and_void(num_classes, ignore_index)
    pred, truth = map(label_buffer, label_pair(pred, truth))
    if truth.ndim != 2:
        raise InputError(f"Boundary IoU needs (H, W) masks, not shape {truth.shape}")
    diagonal = math.sqrt(truth.shape[0] ** 2 + truth.shape[1] ** 2)
    width = max(1, round(real_number(ratio, "ratio", 0, 1) * diagonal))
    counts = np.zeros((2, count), np.int64)
    # A band wider than the image's shorter side is the whole mask, however much wider it is.
    if not core.add_bands(pred, truth, min(width, *truth.shape), void, counts):
        plain_encoding(count, void).refuse(pred, truth)
    return counts
