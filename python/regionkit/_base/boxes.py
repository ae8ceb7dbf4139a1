"""Checking one image's boxes."""

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_array, as_buffer
from regionkit._base.errors import InputError
from regionkit._core import recall as core


def as_boxes(value: ArrayLike, name: str) -> Array:
    """Return `value` as (N, 4) float64 corners, each box with x1 <= x2 and y1 <= y2."""
    boxes = as_array(value, name)
    if boxes.shape == (0,):
        return np.empty((0, 4))
    if boxes.ndim != 2 or boxes.shape[1] != 4:
        raise InputError(f"{name} must be one image's boxes, of shape (N, 4), not {boxes.shape}")
    boxes = as_buffer(boxes.astype(np.float64, copy=False))
    if (row := core.first_invalid(boxes)) >= 0:
        is_in_range = (np.abs(boxes[row]) <= 2**31).all()
        fault = "ends before it starts" if is_in_range else "is NaN or beyond 2**31"
        raise InputError(f"{name} has a box that {fault}: x1, y1, x2, y2 are {boxes[row].tolist()}")
    return boxes
