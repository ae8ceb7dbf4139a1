"""Counting tensors in the CPU's memory, with the core. `_device` has the same functions."""

import numpy as np
import torch
from torch import Tensor

from regionkit._base.arrays import Array, as_array
from regionkit._base.errors import InputError
from regionkit._core import semantic as core
from regionkit.dropin._labels import lenient_cells
from regionkit.semantic import class_axis
from regionkit.semantic.inputs import whole_labels

# Sums of this many bytes of 0 or 1 fit in a byte, which is by far the quickest to add.
BYTES_IN_A_SUM = 128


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
    """Return the confusion matrix, above a row of each class's void predictions.

    The checks cost nothing here, so they are made whatever `check` says.
    """
    if preds.ndim > target.ndim:
        pred = class_axis.best_class(preds, 1, num_classes)
    else:
        pred = whole_labels(preds, "preds")
    cells = lenient_cells(pred, whole_labels(target, "target"), num_classes, void)
    return torch.from_numpy(cells[: num_classes + 1])


def areas(preds: Tensor, target: Tensor, num_classes: int) -> Tensor:
    """Count, by image and class, the pixels in both sides, in `preds` and in `target`: (3, N, C).

    Each side is labels (N, P) or one-hot (N, C, P).
    """
    counts = np.empty((3, len(preds), num_classes), np.int64)
    images = zip(whole_labels(preds, "preds"), whole_labels(target, "target"), strict=True)
    for at, (pred, truth) in enumerate(images):
        if pred.ndim == truth.ndim == 1:
            both, true, predicted, _ = core.areas(lenient_cells(pred, truth, num_classes, None))
        elif truth.ndim == 1:
            both, true, predicted = _mixed_areas(truth, _as_bytes(pred, "preds"), "target")
        elif pred.ndim == 1:
            both, predicted, true = _mixed_areas(pred, _as_bytes(truth, "target"), "preds")
        else:
            pred, truth = _as_bytes(pred, "preds"), _as_bytes(truth, "target")
            both, predicted, true = map(_row_sums, (pred & truth, pred, truth))
        counts[:, at] = both, predicted, true
    return torch.from_numpy(counts)


def _mixed_areas(labels: Array, hot: Array, name: str) -> tuple[Array, Array, Array]:
    """Count each class's pixels in both, in `labels` (P,), and in `hot` (C, P)."""
    count = len(hot)
    if not 0 <= labels.min(initial=0) <= labels.max(initial=0) < count:
        raise InputError(f"{name} holds labels outside the classes 0 to {count - 1}")
    at_label = torch.from_numpy(hot).gather(0, torch.from_numpy(labels).long()[None]).numpy()[0]
    cells = lenient_cells(at_label, labels, max(count, 2), None)[:count]
    return cells[:, 1], cells[:, 0] + cells[:, 1], _row_sums(hot)


def _as_bytes(hot: Array, name: str) -> Array:
    """Return a one-hot image as bytes, laid out in memory as it is."""
    narrow = hot.astype(np.uint8, copy=False)
    if narrow.max(initial=0) > 1:
        raise InputError(
            f"{name} must be one-hot, but holds more than 0 and 1: for labels, give "
            'input_format="index"'
        )
    return narrow


def _row_sums(hot: Array) -> Array:
    spare = hot.shape[1] % BYTES_IN_A_SUM
    parts = hot[:, spare:].reshape(len(hot), BYTES_IN_A_SUM, -1).sum(1, np.uint8)
    return np.asarray(parts.sum(1, np.int64) + hot[:, :spare].sum(1, np.int64))
