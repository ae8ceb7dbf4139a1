"""Reading a picture's channels as grey levels, and splitting those at mid-grey."""

import numpy as np

from regionkit._base.alpha import AlphaRule, Found, split_alpha
from regionkit._base.arrays import Array, as_buffer
from regionkit._base.errors import InputError

# Lossy files tint a grey picture a little. Channels further apart than this are in colour.
MAX_TINT = 32 / 255
LUMA_PER_MILLE = (299, 587, 114)
# An 8-bit map is foreground above this level.
MID_GREY = 128


def as_grey(
    pixels: Array, has_alpha: bool = False, alpha: AlphaRule = "auto"
) -> tuple[Array, Found | None]:
    """Return the (H, W) levels of an image and, if it has alpha, where they were found.

    One flat colour on black is a binary map. Any other picture in colour is an error.
    """
    if pixels.ndim == 2:
        return pixels, None
    bands, found = split_alpha(pixels, alpha) if has_alpha else (pixels, None)
    if bands.shape[2] == 1 or (bands.shape[2] == 3 and is_grey(pixels)):
        return bands[..., 0], found
    return _without_colour(bands), found


def is_grey(image: Array) -> bool:
    """Tell whether the first three channels of an (..., W, C) image are equal."""
    if not image.flags.c_contiguous:
        return all(np.array_equal(image[..., 0], image[..., c]) for c in (1, 2))
    # Comparing each value with the next is many times quicker than striding over channels.
    width, channels = image.shape[-2:]
    rows = image.reshape(-1, width * channels)
    differs = (rows[:, 1:] != rows[:, :-1]).any(axis=0)
    return not (differs[::channels].any() or differs[1::channels].any())


def above_mid_grey(values: Array, full_scale: float) -> tuple[Array, int]:
    """Return bytes and a threshold that they pass where a map is above level 128 of 255."""
    if values.dtype == np.uint8:
        return as_buffer(values), 0 if full_scale == 1 else MID_GREY
    # Halfway to the next level, so that rounding cannot move a level that was divided by 255.
    limit = (MID_GREY + 0.5) / 255 * full_scale
    return as_buffer(values > (limit if values.dtype.kind == "f" else int(limit))), 0


def _without_colour(pixels: Array) -> Array:
    planes = [as_buffer(plane) for plane in np.moveaxis(pixels, -1, 0)]
    brightest, darkest = np.maximum.reduce(planes), np.minimum.reduce(planes)
    if not (tint := (brightest - darkest).max()):
        return planes[0]
    if len(planes) != 3 or pixels.dtype not in (np.uint8, np.uint16):
        raise InputError(f"has {len(planes)} bands that differ, but must hold one map")
    is_one_hot = brightest.min() == brightest.max() == 1
    if not is_one_hot and tint <= MAX_TINT * np.iinfo(pixels.dtype).max:
        luma = sum(np.int32(share) * p for share, p in zip(LUMA_PER_MILLE, planes, strict=True))
        return np.asarray((luma + 500) // 1000, pixels.dtype)
    painted: Array = brightest > 0
    if any(np.ptp(plane[painted]) for plane in planes):
        raise InputError(
            "is in several colours, but a map must be grey. For a truth with a palette, give "
            "--truth-value (truth_value)"
        )
    return painted
