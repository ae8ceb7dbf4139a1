"""What a caller's image means: its layout, and which of its channels count."""

import math

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_array, as_buffer
from regionkit._base.checks import whole_number
from regionkit._base.errors import InputError
from regionkit._core import proposals as core
from regionkit.proposals.ranges import Range, as_floats, extremes, scaled

CODED_MODES = ("P", "PA", "CMYK", "YCbCr", "HSV", "LAB")  # Pillow images that are not RGB
MAX_VALUE = 1e14  # squared distances must fit in a float32


def as_image(value: ArrayLike, name: str = "image", channel_axis: int | None = -1) -> Array:
    """Return an image as an (H, W, C) array that is neither empty nor too large.

    With no `channel_axis`, channels come last, and a shape that may be (C, H, W) is refused.
    """
    if getattr(value, "mode", None) in CODED_MODES:
        value = value.convert("RGBA").convert("RGB")  # Pillow warns of a direct step from a palette
    image = as_array(value, name)
    if image.ndim not in (2, 3) or image.size == 0:
        raise InputError(f"{name} must be (H, W) or (H, W, C) and not empty, not {image.shape}")
    if channel_axis is not None and whole_number(channel_axis, "channel_axis", -3, 2) != -1:
        image = np.moveaxis(image, channel_axis, -1) if image.ndim == 3 else image
    height, width = image.shape[:2]
    if height * width > core.MAX_PIXELS or height > core.MAX_SIDE or width > core.MAX_SIDE:
        raise InputError(
            f"{name} is {width}x{height}, but the limit is {core.MAX_PIXELS:,} pixels, "
            f"and {core.MAX_SIDE:,} on a side"
        )
    if channel_axis is None and image.ndim == 3 and not has_channels_last(*image.shape):
        raise InputError(
            f"{name} has shape {image.shape}, but its channels must come last: give "
            "channel_axis=0 if they are first, or channel_axis=-1 if it does have its channels last"
        )
    return image if image.ndim == 3 else image[..., None]


def has_channels_last(height: int, width: int, channels: int) -> bool:
    """Whether a shape could hardly be that of a (C, H, W) tensor or of a stack of pages."""
    if width == channels >= 8:  # square pages
        return False
    return channels <= 16 or height == width or 3 * channels <= 2 * min(height, width)


def unscaled(image: Array) -> Array:
    """Return `image` as a buffer of uint8, uint16, float32 or float64, whatever its range."""
    if image.dtype.kind == "u" and image.dtype.itemsize <= 2:
        return as_buffer(image)
    low, high = extremes(image)
    if not (math.isfinite(low) and math.isfinite(high)):
        raise InputError("image has NaN or infinite values")
    if max(-low, high) > MAX_VALUE:
        raise InputError(f"image holds values from {low:g} to {high:g}, which is too large")
    return as_floats(image)


def as_photo(value: ArrayLike) -> Array:
    """Return an image as selective search sees it by default: (H, W, 1) or (H, W, 3) bytes."""
    return as_bytes(without_alpha(as_image(value, channel_axis=None)))[0]


def without_alpha(image: Array) -> Array:
    """Drop the last of two or four channels."""
    return image[..., :-1] if image.shape[2] in (2, 4) else image


def as_bytes(image: Array, value_range: Range | None = None) -> tuple[Array, Range]:
    """Return an (H, W, C) image as grey or three-colour bytes, and the range that they span."""
    pixels, white, value_range = scaled(image, value_range)
    if pixels.shape[2] not in (1, 3):
        pixels = _three_bands(pixels)
    if pixels.dtype == np.uint8:
        return pixels, value_range
    levels = pixels.astype(np.float32)
    levels *= 255 / white
    return np.rint(levels.clip(0, 255, out=levels), out=levels).astype(np.uint8), value_range


def _three_bands(pixels: Array) -> Array:
    """Average each third of the bands. A band that straddles two thirds counts in both."""
    count = pixels.shape[2]
    means = np.zeros((*pixels.shape[:2], 3))
    for third in range(3):
        bands = range(third * count // 3, math.ceil((third + 1) * count / 3))
        for band in bands:  # a fixed order of sums, for the same bytes on every CPU
            means[..., third] += pixels[..., band]
        means[..., third] /= len(bands)
    return means
