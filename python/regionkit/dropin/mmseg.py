"""MMSegmentation's `intersect_and_union`."""

from typing import Any

import numpy as np

from regionkit._base.arrays import ArrayLike
from regionkit._core import semantic as core
from regionkit.dropin._labels import lenient_cells
from regionkit.semantic.inputs import classes_and_void, whole_labels

__all__ = ["intersect_and_union"]

MAX_EXACT_FLOAT32 = 2**24


def intersect_and_union(
    pred_label: ArrayLike, label: ArrayLike, num_classes: int, ignore_index: int | None
) -> tuple[Any, Any, Any, Any]:
    """Count each class's areas.

    Parameters
    ----------
    pred_label, label
        The predicted and the true labels, of one shape.
    num_classes
        The classes are 0 to `num_classes - 1`.
    ignore_index
        The void value, whose true pixels are dropped.

    Returns
    -------
    intersection, union, predicted, true
        CPU tensors if `pred_label` is a tensor, and arrays otherwise: float32, unless that would
        round a count.

    Examples
    --------
    >>> from regionkit.dropin.mmseg import intersect_and_union
    >>> intersection, union, _, _ = intersect_and_union([0, 1, 1], [0, 0, 1], 2, 255)
    >>> (intersection / union).tolist()
    [0.5, 0.5]
    """
    count, void = classes_and_void(num_classes, ignore_index)
    pred, truth = whole_labels(pred_label, "pred_label"), whole_labels(label, "label")
    areas: Any = core.areas(lenient_cells(pred, truth, count, void))
    dtype = np.float32 if truth.size <= MAX_EXACT_FLOAT32 else np.float64
    areas = areas.astype(dtype)
    if hasattr(pred_label, "detach"):
        import torch

        areas = [torch.from_numpy(areas[row]) for row in range(4)]
    both, true, predicted, union = areas
    return both, union, predicted, true
