"""Choosing the slice of a volume that a report shows."""

from collections.abc import Sequence

import numpy as np

from regionkit._base.arrays import Array

MARGIN = 12


def worst_slice(
    pred: Array, truth: Array, void: int, spacing: Sequence[float] | None
) -> tuple[Array, Array, str]:
    """Return the slices with the most wrong voxels, cropped to their labels, and where they lie.

    A volume is cut across its coarsest axis, as it was scanned, or else across its shortest.
    """
    sizes = spacing or (1, 1, 1)
    axis = max(range(3), key=lambda at: (sizes[at], -truth.shape[at]))
    preds, truths = np.moveaxis(pred, axis, 0), np.moveaxis(truth, axis, 0)
    wrong = ((preds != truths) & (truths != void)).sum((1, 2))
    at = int((wrong if wrong.any() else np.count_nonzero(truths, (1, 2))).argmax())
    pair = np.array([preds[at], truths[at]])
    if axis == 2:  # (x, y, z), as in NIfTI
        pair = pair.swapaxes(1, 2)
    rows, columns = np.nonzero(pair.any(0))
    if len(rows):
        top, left = max(rows.min() - MARGIN, 0), max(columns.min() - MARGIN, 0)
        pair = pair[:, top : rows.max() + MARGIN + 1, left : columns.max() + MARGIN + 1]
    return pair[0], pair[1], f"slice {at} of axis {axis}"
