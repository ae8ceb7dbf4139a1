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
    """Count the pixels by (truth, prediction), leaving out those whose truth is void."""
    pixels = zip(np.ravel(truth).tolist(), np.ravel(pred).tolist(), strict=True)
    return Counter((int(t), int(p)) for t, p in pixels if t != void)


def confusion_matrix(
    pred: ArrayLike, truth: ArrayLike, num_classes: int, void: int | None = 255
) -> NDArray[np.int64]:
    """Return the counts as a matrix with a row for each true class."""
    counts = count_pixels(pred, truth, void)
    return np.array([[counts[t, p] for p in range(num_classes)] for t in range(num_classes)])


def mean_iou(pred: ArrayLike, truth: ArrayLike, num_classes: int, void: int | None = 255) -> float:
    """Average intersection over union, over the classes that either mask has."""
    counts = count_pixels(pred, truth, void)
    scores = []
    for label in range(num_classes):
        union = sum(pixels for pair, pixels in counts.items() if label in pair)
        if union and label != void:
            scores.append(counts[label, label] / union)
    return sum(scores) / len(scores) if scores else math.nan


def band(mask: NDArray[np.bool], width: int) -> NDArray[Any]:
    """Return the pixels of `mask` within `width` of anything else, or of the image's edge."""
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
    """Return the intersections and the unions of each class's true and predicted band."""
    width = max(1, round(ratio * math.sqrt(truth.shape[0] ** 2 + truth.shape[1] ** 2)))
    counted = truth != void
    counts = np.zeros((2, num_classes), np.int64)
    for label in set(range(num_classes)) - {void}:
        predicted, true = band(pred == label, width)[counted], band(truth == label, width)[counted]
        counts[:, label] = np.sum(predicted & true), np.sum(predicted | true)
    return counts
