"""Counting tensors in the CPU's memory, with the core. `_device` is its twin."""

import numpy as np
import torch
from torch import Tensor

from regionkit import _core
from regionkit._base.arrays import Array, as_array, as_buffer
from regionkit._base.errors import InputError
from regionkit._core import semantic as core
from regionkit.dropin._labels import lenient_cells
from regionkit.semantic import class_axis
from regionkit.semantic.inputs import whole_labels


def best_class(scores: Tensor, num_classes: int) -> Tensor:
    """Turn scores (N, C, ...) into labels."""
    return torch.from_numpy(class_axis.best_class(scores, 1, num_classes))


def binary_labels(
    scores: Tensor, target: Tensor, threshold: float, void: int | None, check: bool
) -> Tensor:
    """Threshold probabilities, or logits if any is outside 0 to 1."""
    values = as_array(scores, "preds")
    low, high = values.min(initial=0), values.max(initial=0)
    if np.isnan(low) or (void is not None and not 0 <= low <= high <= 1):
        counted = as_array(target, "target") != void  # only these pixels may decide
        low, high = values.min(initial=0, where=counted), values.max(initial=0, where=counted)
    if np.isnan(low):
        raise InputError("preds holds NaN")
    return (scores if 0 <= low <= high <= 1 else scores.sigmoid()) > threshold


def confusion(
    preds: Tensor, target: Tensor, num_classes: int, void: int | None, check: bool
) -> Tensor:
    """Return the cells of `semantic.cells`: the confusion matrix, and three rows for void.

    The checks cost nothing here, so they are made whatever `check` says.
    """
    if preds.ndim > target.ndim:
        pred = class_axis.best_class(preds, 1, num_classes)
    else:
        pred = whole_labels(preds, "preds")
    cells = lenient_cells(pred, whole_labels(target, "target"), num_classes, void)
    return torch.from_numpy(cells)


def areas(preds: Tensor, target: Tensor, num_classes: int, first: int) -> tuple[Tensor, ...]:
    """Count, by image and class from `first` on, the pixels in both, in `preds` and in `target`.

    Each side is labels (N, P) or one-hot (N, C, P).
    """
    pred, truth = as_array(preds, "preds"), as_array(target, "target")
    if pred.ndim == truth.ndim == 3:
        counts = _one_hot_areas(pred, truth)
    elif truth.ndim == 3:
        counts = _mixed_areas(pred, truth, "preds")
    elif pred.ndim == 3:
        counts = _mixed_areas(truth, pred, "target")[[0, 2, 1]]
    else:
        counts = _label_areas(pred, truth, num_classes)
    return tuple(map(torch.from_numpy, counts[..., first:]))


def _label_areas(pred: Array, truth: Array, num_classes: int) -> Array:
    counts = np.empty((3, len(pred), num_classes), np.int64)
    for at, image in enumerate(zip(pred, truth, strict=True)):
        both, true, predicted, _ = core.areas(lenient_cells(*image, num_classes, None))
        counts[:, at] = both, predicted, true
    return counts


def _mixed_areas(labels: Array, hot: Array, name: str) -> Array:
    """Count the pixels in both, in `labels` (N, P), and in `hot` (N, C, P)."""
    count = hot.shape[1]
    if not 0 <= labels.min(initial=0) <= labels.max(initial=0) < count:
        raise InputError(f"{name} holds labels outside the classes 0 to {count - 1}")
    counts = _one_hot_areas(hot, hot)
    is_hit = torch.from_numpy(hot).gather(1, torch.from_numpy(labels).long()[:, None]).numpy()
    for at, image in enumerate(zip(is_hit[:, 0], labels, strict=True)):
        misses, hits = lenient_cells(*image, max(count, 2), None)[:count, :2].T
        counts[:2, at] = hits, hits + misses
    return counts


def _one_hot_areas(pred: Array, truth: Array) -> Array:
    """Count the pixels in both of two masks (N, C, P), and in each."""
    images, count, pixels = pred.shape
    dtype = np.promote_types(pred.dtype, truth.dtype)
    # `one_hot` leaves each pixel's classes side by side in memory, and then they stay so.
    is_interleaved = pred.strides[1] < pred.strides[2]
    sides = (
        side.swapaxes(1, 2) if is_interleaved else side.reshape(images * count, pixels, 1)
        for side in (pred, truth)
    )
    first, second = (as_buffer(side.astype(dtype, copy=False)) for side in sides)
    counts = np.zeros((3, images, count), np.int64)
    if not _core.one_hot.add_areas(first, second, counts):
        raise InputError('a one-hot mask holds only 0 and 1: for labels, give input_format="index"')
    return counts
