"""Which of an image's values are black and white."""

import math
from typing import TypeAlias

import numpy as np

from regionkit._base.arrays import Array, as_buffer
from regionkit._base.checks import real_number
from regionkit._base.errors import InputError, InputTypeError

Range: TypeAlias = tuple[float, float]

OVERSHOOT = 0.25  # resizing and sharpening push floats a little outside 0..1
GIVE_RANGE = "give value_range=(low, high), or --value-range LOW HIGH"


def scaled(image: Array, value_range: Range | None = None) -> tuple[Array, float, Range]:
    """Return a buffer whose black is 0, its white, and the range of `image` that these stand for.

    The buffer holds uint8, uint16, float32 or float64.
    """
    if image.dtype.kind == "b":
        image = as_buffer(image) != 0
    if value_range is not None:
        return _rescaled(image, _checked(value_range), 0)
    if image.dtype == np.uint8:
        return as_buffer(image), 255, (0, 255)
    if image.dtype.kind == "b":
        return as_buffer(image * np.uint8(255)), 255, (0, 1)

    low, high = extremes(image)
    if not (math.isfinite(low) and math.isfinite(high)):
        raise InputError(f"image has NaN or infinite values: {GIVE_RANGE}, and NaN is black")
    if image.dtype.kind != "f" and low >= 0 and high <= 255:
        return image.astype(np.uint8, order="C"), 255, (0, 255)
    if image.dtype.kind == "f" and _is_unit_range(low, high):
        _check_not_black(pixels := as_floats(image))
        return pixels, 1, (0, 1)
    return _rescaled(image, _default_range(image), OVERSHOOT)


def bulk_range(image: Array) -> tuple[Range, Range]:
    """Return a finite (H, W, C) image's range less its outliers, and less no-data fill as well.

    Outliers, such as hot and dead pixels, are a quarter of a square image's row at each end. Fill
    is one value more than twice as far from the others as they span, such as -9999 for the sea.
    """
    values, outliers = image.ravel("K"), _outlier_count(image)
    ends = np.partition(values, (outliers, -1 - outliers))[[outliers, -1 - outliers]]
    low, high = map(float, ends)
    inner = values[(values > ends[0]) & (values < ends[1])]
    least, most = map(float, extremes(inner)) if inner.size else (low, high)
    reach = 2 * (most - least) or math.inf
    data = least if least - low > reach else low, most if high - most > reach else high
    return (low, high), data


def extremes(image: Array) -> Range:
    """Return the least and the greatest value, or NaN."""
    values = image.ravel("K")
    return values.min().item(), values.max().item()


def as_floats(image: Array) -> Array:
    """Return `image` as a buffer of float32, or of float64 if that would round it."""
    is_narrow = image.dtype.itemsize <= (4 if image.dtype.kind == "f" else 2)
    return as_buffer(image.astype(np.float32 if is_narrow else np.float64, copy=False))


def _outlier_count(image: Array) -> int:
    height, width, channels = image.shape
    return math.isqrt(height * width) // 4 * int(channels)


def _check_not_black(image: Array) -> None:
    """Refuse floats that vary, but that 0..1 would leave black except for a few outliers."""
    values, outliers = image.ravel("K"), _outlier_count(image)
    sample = values[:: values.size // (8 * outliers + 1) + 1]  # enough to pass an ordinary image
    if np.count_nonzero(abs(sample) >= 1 / 255) > outliers:
        return
    dark = values[abs(values) < 1 / 255]
    bright = values.size - dark.size
    # Bright spots on exact zeros are a real image, even if each has a faint rim.
    if bright <= outliers and np.count_nonzero(dark) > 50 * bright and np.ptp(dark) > 0:
        raise InputError(
            f"image runs from {dark.min():g} to {dark.max():g}, outliers aside, which is all black "
            f"in 0..1: {GIVE_RANGE}"
        )


def _default_range(image: Array) -> Range:
    """Return the range of the fewest bits that hold all but the outliers."""
    (low, high), data = bulk_range(image)
    if data != (low, high):
        fill = low if low != data[0] else high
        raise InputError(
            f"image has many values of {fill:g}, which may mean no data, as the others run from "
            f"{data[0]:g} to {data[1]:g}: {GIVE_RANGE}"
        )
    is_float = image.dtype.kind == "f"
    if is_float and _is_unit_range(low, high):
        _check_not_black(image)
        return 0, 1
    black = min(low, 0)
    # Values far from 0, such as temperatures, would otherwise be left with no contrast.
    needed = min(high - black, 2 * (high - low)) or abs(high)
    if not math.isfinite(4 * needed):
        raise InputError(f"image runs from {low:g} to {high:g}, which is too far: {GIVE_RANGE}")
    width = _full_scale(needed if is_float else max(needed, 255))
    if high > black + width:
        black = low - (width - (high - low)) / 2
    return black, black + width


def _full_scale(span: float) -> float:
    """Return the first of ... 64, 128, 255, 511, 1023 ... that reaches `span`.

    Just past one of those the result rises steeply but continuously to the next, so that a small
    change in the image never doubles the range.
    """
    bits = math.frexp(span + (span >= 255))[1]
    below, above = (2.0**b - (b >= 8) for b in (bits - 1, bits))
    return min(below + 10 * (span - below), above)


def _is_unit_range(low: float, high: float) -> bool:
    return low >= -OVERSHOOT and high <= 1 + OVERSHOOT


def _checked(value_range: Range) -> Range:
    try:
        first, second = value_range
    except (TypeError, ValueError):
        raise InputTypeError(f"value_range must be (low, high), not {value_range!r}") from None
    low, high = (real_number(end, "value_range", -math.inf) for end in (first, second))
    if not 0 < high - low < math.inf:
        raise InputError(f"value_range must rise from low to high, not {value_range!r}")
    return low, high


def _rescaled(image: Array, value_range: Range, margin: float) -> tuple[Array, float, Range]:
    """Clip values that lie outside the range by more than `margin` of its width."""
    black, white = value_range
    if image.dtype.kind == "u" and image.dtype.itemsize == 2 and black == 0 and white % 1 == 0:
        top = min(int(white * (1 + margin)), 65535)
        return as_buffer(np.minimum(image, top)), white, value_range
    pixels = image.astype(np.float64, order="C")
    width = white - black
    pixels[np.isnan(pixels)] = black
    pixels.clip(black - margin * width, white + margin * width, out=pixels)
    pixels -= black
    pixels /= width
    return pixels, 1, value_range
