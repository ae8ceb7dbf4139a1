"""The confusion matrix and mIoU of arrays, in one call."""

from numpy import int64, zeros  # `np.zeros` would add a tenth to a small call

from regionkit._arrays import Array, ArrayLike
from regionkit._core import semantic as core
from regionkit._errors import InputError
from regionkit.semantic.black_and_white import WHITE_TRUTH, true_pixels, truth_looks_white
from regionkit.semantic.inputs import IgnoreIndex, classes_and_void, label_pairs, stray_error
from regionkit.semantic.scores import exact_mean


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
    cells = count_cells(pred, truth, count, void, class_axis)
    if count == 2 and ignore_index == "auto" and class_axis is None:
        _refuse_white_pair(pred, truth, cells)
    return cells[:count]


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
    cells = count_cells(pred, truth, count, void, class_axis)
    if count == 2 and ignore_index == "auto" and class_axis is None:
        _refuse_white_pair(pred, truth, cells)
    return exact_mean(core.known_ious(cells, void))


def empty_cells(num_classes: int) -> Array:
    """Return zeroed cells: the matrix, a row for void predictions and a row for void truth."""
    return zeros((num_classes + 2, num_classes), int64)


def count_cells(
    pred: ArrayLike,
    truth: ArrayLike,
    num_classes: int,
    void: int | None,
    class_axis: int | None = None,
) -> Array:
    """Count arrays, or lists of them, into new cells."""
    cells = empty_cells(num_classes)
    if class_axis is None and core.add_confusion(pred, truth, void, cells, None, None):
        return cells  # the core takes plain arrays of labels, and lists of them, as they are
    for labels in label_pairs(pred, truth, num_classes, class_axis):
        if not core.add_confusion(*labels, void, cells, None, None):
            raise stray_error(*labels, num_classes, void)
    return cells


def _refuse_white_pair(pred: ArrayLike, truth: ArrayLike, cells: Array) -> None:
    """Refuse masks of 0 and 255. One batch may well lack a class, so both sides must look so."""
    if not cells[0, 1] and truth_looks_white(cells):
        _, ones, whites = true_pixels(count_cells(truth, pred, 2, 255))  # also under void truth
        if whites and not ones:
            raise InputError(WHITE_TRUTH)
