"""Bringing a prediction to the size of its truth."""

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit._core import foreground as core
from regionkit.foreground.inputs import soft_map


def resized(pred: Array, height: int, width: int) -> Array:
    """Resize bilinearly. Binary and 8-bit maps come back as uint8, the others as float32."""
    pixels, unit = soft_map(pred)
    if pixels.dtype == np.uint8:
        return core.resize(pixels * np.uint8(255) if unit == 1 else pixels, height, width)
    low, high = pixels.min(), pixels.max()
    if not (low >= 0 and high <= unit):  # resizing could hide a few bad values among the rest
        raise InputError(f"pred must be from 0 to {unit}, but runs from {low} to {high}")
    return core.resize((pixels / unit).astype(np.float32), height, width).clip(0, 1)
