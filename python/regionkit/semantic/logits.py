"""Turning floats into labels: a model's scores, or labels that were merely stored as floats."""

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_array, as_buffer
from regionkit._base.checks import whole_number
from regionkit._base.errors import InputError
from regionkit._core import semantic as core


def best_class(scores: ArrayLike, class_axis: int, num_classes: int) -> Array:
    """Return the position of the highest score along `class_axis`; the first of equals wins."""
    on_device = getattr(scores, "is_cpu", True) is False
    if not on_device:
        scores = as_array(scores, "pred")
    if scores.ndim == 0:
        raise InputError("pred is one number, so it has no class_axis")
    axis = whole_number(class_axis, "class_axis", -scores.ndim, scores.ndim - 1) % scores.ndim
    if scores.shape[axis] != num_classes:
        raise InputError(
            f"pred has {scores.shape[axis]} scores along axis {class_axis}, "
            f"but there are {num_classes} classes"
        )
    if on_device:  # a torch tensor: only its labels need to travel
        top, labels = scores.max(axis)
        _refuse_nan(top.isnan())
        return as_array(labels.short(), "pred")
    if scores.dtype.kind in "biu" and scores.dtype != np.uint8 and _fits_a_byte(scores):
        scores = scores.astype(np.uint8)  # mostly one-hot
    if scores.dtype.char not in "Befd":  # uint8, and floats of up to 64 bits
        _refuse_nan(np.isnan(scores.max(initial=0)))
        return np.asarray(scores.argmax(axis))
    if scores.flags.c_contiguous:
        return core.best_class(as_buffer(scores), axis)
    # Axes are taken as they lie in memory, so that a channels-last tensor needs no copy.
    order = sorted(range(scores.ndim), key=lambda at: -abs(scores.strides[at]))
    best = core.best_class(as_buffer(scores.transpose(order)), order.index(axis))
    order.remove(axis)
    return best.transpose([order.index(at) for at in sorted(order)])


def whole_labels(value: ArrayLike, name: str, advice: str = "") -> Array:
    """Return labels as an array, turning floats that are whole numbers into integers."""
    labels = as_array(value, name)
    if labels.dtype.kind != "f":
        return labels
    if labels.dtype.char in "fd" and (whole := core.whole_numbers(as_buffer(labels))) is not None:
        return whole
    with np.errstate(invalid="ignore"):
        whole = labels.astype(np.int64)
    if np.array_equal(whole, labels):
        return whole
    raise InputError(f"{name} must hold whole numbers, not {labels[whole != labels][0]}{advice}")


def _fits_a_byte(integers: Array) -> bool:
    return bool(0 <= np.bitwise_or.reduce(integers, None) <= 255)


def _refuse_nan(is_nan: ArrayLike) -> None:
    if is_nan.any():
        raise InputError("pred holds NaN")
