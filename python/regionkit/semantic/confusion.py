"""The confusion matrix and mIoU of arrays, in one call."""

import numpy as np

from regionkit._arrays import Array, ArrayLike
from regionkit._core import semantic as core
from regionkit.semantic.inputs import (
    IgnoreIndex,
    classes_and_void,
    each_pair,
    label_pair,
    stray_error,
)
from regionkit.semantic.logits import best_class
from regionkit.semantic.scores import mean_of_ratios


def confusion_matrix(
    pred: ArrayLike,
    truth: ArrayLike,
    num_classes: int,
    *,
    ignore_index: IgnoreIndex = "auto",
    class_axis: int | None = None,
) -> Array:
    """Count pixels by class: an int64 (C, C) array with a row for each true class.

    `pred` and `truth` are integer or bool arrays of any one shape, or lists of such images. With
    `class_axis`, `pred` holds logits along that axis. `ignore_index` is the void value: by default
    255, unless that is a class. Void truth is dropped. A void prediction has no column here, though
    `mean_iou` and `SemanticMeter` count it as a miss. Any other value is a `ValueError`.
    """
    count, void = classes_and_void(num_classes, ignore_index)
    return count_cells(pred, truth, count, void, class_axis)[: count * count].reshape(count, count)


def mean_iou(
    pred: ArrayLike,
    truth: ArrayLike,
    num_classes: int,
    *,
    ignore_index: IgnoreIndex = "auto",
    class_axis: int | None = None,
) -> float:
    """Average IoU over the classes that either side has; NaN if all the truth is void.

    The arguments are those of `confusion_matrix`. For a dataset's score, use `SemanticMeter`: the
    mean of several batches' mIoU is not the mIoU of them all.
    """
    count, void = classes_and_void(num_classes, ignore_index)
    both, _, _, union = core.areas(
        count_cells(pred, truth, count, void, class_axis), count
    ).tolist()
    if void is not None and 0 <= void < count:
        union[void] = 0
    return mean_of_ratios(both, union)


def empty_cells(num_classes: int) -> Array:
    """Return zeroed cells: C x C by truth and prediction, C void predictions, 1 for void truth."""
    return np.zeros(num_classes * (num_classes + 1) + 1, np.int64)


def count_cells(
    pred: ArrayLike,
    truth: ArrayLike,
    num_classes: int,
    void: int | None,
    class_axis: int | None = None,
) -> Array:
    """Count arrays, or lists of them, into new cells."""
    cells = empty_cells(num_classes)
    for one_pred, one_truth in each_pair(pred, truth):
        if class_axis is not None:
            one_pred = best_class(one_pred, class_axis, num_classes)
        one_pred, one_truth = label_pair(one_pred, one_truth)
        if not core.add_confusion(one_pred, one_truth, num_classes, void, cells):
            raise stray_error(one_pred, one_truth, num_classes, void)
    return cells
