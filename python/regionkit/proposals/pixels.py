"""What a caller's image means: its layout, and the units of its values."""

import math

import numpy as np

from regionkit._arrays import Array, ArrayLike, as_array, as_buffer
from regionkit._core import proposals as core
from regionkit._errors import InputError

OVERSHOOT = 0.25  # resizing and sharpening push floats a little outside 0..1
CODED_MODES = ("P", "PA", "CMYK", "YCbCr", "HSV", "LAB")  # Pillow images that are not RGB
LARGEST_VALUE = 1e14  # squared distances must fit in a float32


def as_image(value: ArrayLike, name: str = "image") -> Array:
    """Return an image as an (H, W, C) array that is neither empty nor too large."""
    if getattr(value, "mode", None) in CODED_MODES:
        value = value.convert("RGBA").convert("RGB")  # Pillow warns of a direct step from a palette
    image = as_array(value, name)
    if image.ndim not in (2, 3) or image.size == 0:
        raise InputError(f"{name} must be (H, W) or (H, W, C) and not empty, not {image.shape}")
    height, width = image.shape[:2]
    if height * width > core.MOST_PIXELS or height > core.LONGEST_SIDE or width > core.LONGEST_SIDE:
        raise InputError(
            f"{name} is {width}x{height}, but the limit is {core.MOST_PIXELS:,} pixels, "
            f"and {core.LONGEST_SIDE:,} on a side"
        )
    return image if image.ndim == 3 else image[..., None]


def channels_last(image: Array, name: str = "image") -> Array:
    """Return an image from `as_image`, unless its shape is that of a (C, H, W) tensor."""
    height, width, channels = image.shape
    if height <= 4 and min(width, channels) > (16 if width == channels else 32):
        raise InputError(f"{name} has shape {image.shape}: its channels must come last")
    return image


def with_white(image: Array) -> tuple[Array, int]:
    """Return `image` as a buffer of uint8, uint16, float32 or float64, and its value for white."""
    kind, size = image.dtype.kind, image.dtype.itemsize
    if kind == "u" and size == 1:
        return as_buffer(image), 255
    if kind == "u" and size == 2:  # which often holds only 8 or 12 bits
        pixels = as_buffer(image)
        high = pixels.item(pixels.argmax())
        return pixels, 255 if high <= 255 else 4095 if high <= 4095 else 65535
    if kind == "b":
        return as_buffer((as_buffer(image) != 0) * np.uint8(255)), 255
    if kind == "f":
        advice = "but floats run from 0 to 1: rescale it, or convert it to uint8"
        return _as_floats(image, -OVERSHOOT, 1 + OVERSHOOT, advice), 1
    low, high = _extremes(image)
    if low < 0 or high > 255:
        raise InputError(
            f"image holds {image.dtype.name} values from {low} to {high}, but these run from 0 to "
            "255: convert it to uint16, or to floats from 0 to 1"
        )
    return image.astype(np.uint8, order="C"), 255


def without_units(image: Array) -> Array:
    """Return `image` as a buffer of uint8, uint16, float32 or float64, whatever its range."""
    if image.dtype.kind == "u" and image.dtype.itemsize <= 2:
        return as_buffer(image)
    return _as_floats(image, -LARGEST_VALUE, LARGEST_VALUE, "which is too large")


def as_photo(value: ArrayLike) -> Array:
    """Return a grey or RGB image as (H, W, 1) or (H, W, 3) bytes, less any alpha channel."""
    image = as_image(value)
    channels = image.shape[2]
    if channels > 4:
        raise InputError(f"image must be grey, RGB or RGBA with channels last, not {image.shape}")
    pixels, white = with_white(image[..., : 1 if channels < 3 else 3])
    if white == 255:
        return pixels.astype(np.uint8, copy=False)
    scaled = pixels.astype(np.float32)
    scaled *= 255 / white
    return np.rint(scaled.clip(0, 255, out=scaled), out=scaled).astype(np.uint8)


def _as_floats(image: Array, lowest: float, highest: float, advice: str) -> Array:
    is_narrow = image.dtype.itemsize <= (4 if image.dtype.kind == "f" else 2)
    low, high = _extremes(image)
    if not (math.isfinite(low) and math.isfinite(high)):
        raise InputError("image has NaN or infinite values")
    if low < lowest or high > highest:
        raise InputError(f"image holds values from {low:g} to {high:g}, {advice}")
    return as_buffer(image.astype(np.float32 if is_narrow else np.float64, copy=False))


def _extremes(image: Array) -> tuple[float, float]:
    """Return the least and the greatest value, or NaN. `min` and `max` are slow to start."""
    values = image.ravel("K")
    return values.item(values.argmin()), values.item(values.argmax())
