"""Turning floats into labels: a model's scores, or labels that were merely stored as floats."""

import math

import numpy as np

from regionkit._arrays import Array, ArrayLike, as_array, as_buffer
from regionkit._checks import whole_number
from regionkit._core import semantic as core


def best_class(scores: ArrayLike, class_axis: int, num_classes: int) -> Array:
    """Return the position of the highest score along `class_axis`; the first of equals wins."""
    on_device = getattr(scores, "is_cpu", True) is False
    if not on_device:
        scores = as_array(scores, "pred")
    axis = whole_number(class_axis, "class_axis", -scores.ndim, scores.ndim - 1) % scores.ndim
    if scores.shape[axis] != num_classes:
        raise ValueError(
            f"pred has {scores.shape[axis]} scores along axis {class_axis}, "
            f"but there are {num_classes} classes"
        )
    if on_device:  # a torch tensor: only its labels need to travel
        top, labels = scores.max(axis)
        _refuse_nan(top.isnan())
        return as_array(labels.short(), "pred")
    if scores.dtype.kind != "f" or scores.itemsize > 8:
        _refuse_nan(np.isnan(scores.max(initial=0)))
        return np.asarray(scores.argmax(axis))

    if scores.strides[axis] == scores.itemsize:  # channels last, in memory
        scores, axis = np.moveaxis(scores, axis, -1), scores.ndim - 1
    before, after = scores.shape[:axis], scores.shape[axis + 1 :]
    planes = as_buffer(scores.astype(np.float32) if scores.itemsize < 4 else scores)
    shape = math.prod(before), num_classes, math.prod(after)
    return core.best_class(planes.reshape(shape)).reshape(before + after)


def whole_labels(value: ArrayLike, name: str) -> Array:
    """Return labels as an array, turning floats that are whole numbers into integers."""
    labels = as_array(value, name)
    if labels.dtype.kind != "f":
        return labels
    with np.errstate(invalid="ignore"):
        whole = labels.astype(np.int64)
    if not np.array_equal(whole, labels):
        raise ValueError(f"{name} must hold whole numbers, not {labels[whole != labels][0]}")
    return whole


def _refuse_nan(is_nan: ArrayLike) -> None:
    if is_nan.any():
        raise ValueError("pred holds NaN")
