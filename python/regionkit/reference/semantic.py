"""The confusion matrix, mIoU and Boundary IoU, from their definitions."""

import math
from collections import Counter
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray


def count_pixels(
    pred: ArrayLike, truth: ArrayLike, void: int | None = 255
) -> Counter[tuple[int, int]]:
    """Count the pixels by their true and their predicted label.

    Parameters
    ----------
    pred, truth
        Labels, of one shape.
    void
        The true value whose pixels are left out.

    Returns
    -------
    Counter
        The pixels of each (truth, prediction).

    Examples
    --------
    >>> from regionkit.reference import semantic
    >>> semantic.count_pixels([1, 1, 0], [0, 0, 255])
    Counter({(0, 1): 2})
    """
    pixels = zip(np.ravel(truth).tolist(), np.ravel(pred).tolist(), strict=True)
    return Counter((int(t), int(p)) for t, p in pixels if t != void)


def confusion_matrix(
    pred: ArrayLike, truth: ArrayLike, num_classes: int, void: int | None = 255
) -> NDArray[np.int64]:
    """Lay the counts of `count_pixels` out as a matrix.

    Parameters
    ----------
    pred, truth
        Labels, of one shape.
    num_classes
        The classes are 0 to `num_classes - 1`.
    void
        The true value whose pixels are left out.

    Returns
    -------
    ndarray
        (C, C), with a row for each true class.

    Examples
    --------
    >>> from regionkit.reference import semantic
    >>> semantic.confusion_matrix([0, 1, 1], [0, 0, 1], 2).tolist()
    [[1, 1], [0, 1]]
    """
    counts = count_pixels(pred, truth, void)
    return np.array([[counts[t, p] for p in range(num_classes)] for t in range(num_classes)])


def mean_iou(pred: ArrayLike, truth: ArrayLike, num_classes: int, void: int | None = 255) -> float:
    """Average intersection over union, over the classes that either mask has.

    Parameters
    ----------
    pred, truth
        Labels, of one shape.
    num_classes
        The classes are 0 to `num_classes - 1`.
    void
        The true value whose pixels are left out.

    Returns
    -------
    float
        From 0 to 1, or NaN if all the truth is void.

    Examples
    --------
    >>> from regionkit.reference import semantic
    >>> semantic.mean_iou([0, 1, 1], [0, 0, 1], 2)
    0.5
    """
    counts = count_pixels(pred, truth, void)
    scores = []
    for label in range(num_classes):
        union = sum(pixels for pair, pixels in counts.items() if label in pair)
        if union and label != void:
            scores.append(counts[label, label] / union)
    return sum(scores) / len(scores) if scores else math.nan


def band(mask: NDArray[np.bool], width: int) -> NDArray[Any]:
    """Find the pixels of a mask that are near anything else, or near the image's edge.

    Parameters
    ----------
    mask
        bool (H, W).
    width
        How near, in pixels along either axis.

    Returns
    -------
    ndarray
        bool (H, W).

    Examples
    --------
    >>> import numpy as np
    >>> from regionkit.reference import semantic
    >>> int(semantic.band(np.ones((3, 3), bool), 1).sum())
    8
    """
    eroded = np.pad(mask, width)
    for axis in 0, 1:
        eroded = np.asarray(sliding_window_view(eroded, 2 * width + 1, axis).all(-1))
    return mask & ~eroded


def boundary_counts(
    pred: NDArray[Any],
    truth: NDArray[Any],
    num_classes: int,
    void: int | None = 255,
    ratio: float = 0.02,
) -> NDArray[np.int64]:
    """Count the pixels of each class's true and predicted band.

    Parameters
    ----------
    pred, truth
        Labels, (H, W).
    num_classes
        The classes are 0 to `num_classes - 1`.
    void
        The true value whose pixels are left out.
    ratio
        A band's width, as a share of the image's diagonal.

    Returns
    -------
    ndarray
        (2, C): the intersections, and the unions.

    Examples
    --------
    >>> import numpy as np
    >>> from regionkit.reference import semantic
    >>> semantic.boundary_counts(np.array([[0, 1, 1]]), np.array([[0, 0, 1]]), 2).tolist()
    [[1, 1], [2, 2]]
    """
    width = max(1, round(ratio * math.sqrt(truth.shape[0] ** 2 + truth.shape[1] ** 2)))
    counted = truth != void
    counts = np.zeros((2, num_classes), np.int64)
    for label in set(range(num_classes)) - {void}:
        predicted, true = band(pred == label, width)[counted], band(truth == label, width)[counted]
        counts[:, label] = np.sum(predicted & true), np.sum(predicted | true)
    return counts


def bilinear(scores: ArrayLike, size: tuple[int, int], align_corners: bool = False) -> NDArray[Any]:
    """Resize the last two axes of `scores` in float64, by the rule of torch's `interpolate`."""
    resized = np.asarray(scores, np.float64)
    for axis, new in zip((-2, -1), size, strict=True):
        old, pixels = resized.shape[axis], np.arange(new)
        places = np.linspace(0, old - 1, new) if align_corners else (pixels + 0.5) * old / new - 0.5
        weights = (1 - np.abs(places.clip(0, old - 1) - np.arange(old)[:, None])).clip(0)
        resized = np.moveaxis(np.moveaxis(resized, axis, -1) @ weights, -1, axis)
    return resized
