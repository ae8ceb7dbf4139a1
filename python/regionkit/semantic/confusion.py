"""The confusion matrix and mIoU of arrays, in one call."""

from functools import lru_cache

from regionkit._base.arrays import Array, ArrayLike
from regionkit._core import semantic as core
from regionkit.semantic.accumulator import Accumulator
from regionkit.semantic.cells import VOID_PRED, empty_cells
from regionkit.semantic.inputs import IgnoreIndex, classes_and_void
from regionkit.semantic.outputs import Output, output_of
from regionkit.semantic.protocol import make_protocol
from regionkit.semantic.scores import exact_mean

_protocol = lru_cache(maxsize=16)(make_protocol)


def confusion_matrix(
    pred: ArrayLike,
    truth: ArrayLike,
    num_classes: int,
    *,
    ignore_index: IgnoreIndex = "auto",
    class_axis: int | None = None,
    resize: bool = False,
    align_corners: bool = False,
    threshold: float | None = None,
) -> Array:
    """Count pixels by their true and their predicted class.

    Parameters
    ----------
    pred, truth
        Arrays of labels with one shape, or lists of such images.
    num_classes
        The classes are 0 to `num_classes - 1`. Any other value but void is a `ValueError`.
    ignore_index
        The void value: by default 255, unless that is a class. Void truth is dropped. A void
        prediction has no column here, though `mean_iou` and `SemanticMeter` count it as a miss.
    class_axis
        `pred` holds logits along this axis, or either side is one-hot along it.
    resize, align_corners
        Bring `pred` to the truth's height and width. Scores are resized as by torch's bilinear
        `interpolate` with this `align_corners`, and labels by nearest neighbour.
    threshold
        `pred` is one channel, and class 1 is above this: 0.5 for probabilities, or 0 for logits.

    Returns
    -------
    ndarray
        int64 (C, C), with a row for each true class.

    Examples
    --------
    >>> import regionkit as rk
    >>> rk.confusion_matrix([0, 1, 1], [0, 0, 1], 2).tolist()
    [[1, 1], [0, 1]]
    """
    output = output_of(class_axis, resize, align_corners, threshold)
    return _checked_cells(pred, truth, num_classes, ignore_index, output)[0][:VOID_PRED]


def mean_iou(
    pred: ArrayLike,
    truth: ArrayLike,
    num_classes: int,
    *,
    ignore_index: IgnoreIndex = "auto",
    class_axis: int | None = None,
    resize: bool = False,
    align_corners: bool = False,
    threshold: float | None = None,
) -> float:
    """Average IoU over the classes that either side has.

    For a dataset's score, use `SemanticMeter`: the mean of several batches' mIoU is not the mIoU of
    them all.

    Parameters
    ----------
    pred, truth
        Arrays of labels with one shape, or lists of such images.
    num_classes
        The classes are 0 to `num_classes - 1`. Any other value but void is a `ValueError`.
    ignore_index
        The void value: by default 255, unless that is a class. Void truth is dropped, and a void
        prediction is a miss.
    class_axis
        `pred` holds logits along this axis, or either side is one-hot along it.
    resize, align_corners
        Bring `pred` to the truth's height and width. Scores are resized as by torch's bilinear
        `interpolate` with this `align_corners`, and labels by nearest neighbour.
    threshold
        `pred` is one channel, and class 1 is above this: 0.5 for probabilities, or 0 for logits.

    Returns
    -------
    float
        From 0 to 1, or NaN if all the truth is void.

    Examples
    --------
    >>> import regionkit as rk
    >>> rk.mean_iou([0, 1, 1], [0, 0, 1], 2)
    0.5
    """
    output = output_of(class_axis, resize, align_corners, threshold)
    cells, void = _checked_cells(pred, truth, num_classes, ignore_index, output)
    return exact_mean(core.known_ious(cells, void))


def _checked_cells(
    pred: ArrayLike,
    truth: ArrayLike,
    num_classes: int,
    ignore_index: IgnoreIndex,
    output: Output | None,
) -> tuple[Array, int | None]:
    """Return the cells and the void value. Ordinary labels need only the core."""
    count, void = classes_and_void(num_classes, ignore_index)
    cells = empty_cells(count)
    is_counted = (
        output is None and count > 1 and core.add_if_plain(pred, truth, void, cells, None, None)
    )
    if is_counted and core.is_ordinary(cells):
        return cells, void
    counts = Accumulator(_protocol(count, "auto" if ignore_index == "auto" else void), cells)
    if is_counted:
        counts.note_void(pred, truth)
    else:
        counts.add_arrays(pred, truth, output)
    return counts.checked(is_one_call=True)[0], void
