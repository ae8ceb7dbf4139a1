"""Turning a caller's arrays into the maps that the core reads: their axes, values and size."""

from collections.abc import Iterator

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_array, as_buffer
from regionkit._base.errors import InputError
from regionkit._base.grey import MID_GREY, above_mid_grey, as_grey, is_grey
from regionkit._core import foreground as core

# Fewer dark pixels than this in a truth are noise, and not a class label.
MIN_LABELLED_PIXELS = 64
# In an (A, B, C) array with B above this, a C of 2 or 4 is channels, and not a batch's width.
TALLEST_THIN_MAP = 16


def each_map(pred: ArrayLike, truth: ArrayLike) -> Iterator[tuple[Array, Array]]:
    """Yield the (H, W) pairs of two maps, two batches, or two lists of either."""
    if _is_list_of_maps(pred) and _is_list_of_maps(truth):
        if len(pred) != len(truth):
            raise InputError(f"pred has {len(pred)} maps but truth has {len(truth)}")
        for pair in zip(pred, truth, strict=True):
            yield from each_map(*pair)
    else:
        pred, truth = paired_maps(pred, truth)
        yield from [(pred, truth)] if pred.ndim == 2 else zip(pred, truth, strict=True)


def paired_maps(pred: ArrayLike, truth: ArrayLike) -> tuple[Array, Array]:
    """Return both as (H, W), or both as (N, H, W), with any channel axis removed."""
    given = _as_array(pred, "pred"), _as_array(truth, "truth")
    pred, truth = given
    if pred.size == 0 or truth.size == 0:
        raise InputError(f"pred and truth must not be empty: shapes {pred.shape}, {truth.shape}")
    if pred.ndim != 2 or truth.ndim != 2:
        pred, truth = _maps(pred, "pred"), _maps(truth, "truth")
    if pred.shape != truth.shape:
        raise InputError(f"pred has shape {given[0].shape} but truth has shape {given[1].shape}")
    return pred, truth


def soft_map(pred: Array) -> tuple[Array, int]:
    """Return pixels of a type that the core reads, and the stored value that means 1.

    The core checks the range of floats, as it passes over them.
    """
    kind, size = pred.dtype.kind, pred.dtype.itemsize
    if kind == "u" and size <= 2:
        return as_buffer(pred), 256**size - 1
    if kind == "b":
        return as_buffer(pred.view(np.uint8) != 0), 1  # a true byte may be 255
    if kind == "f":
        return as_floats(pred), 1
    full_scale = full_scale_of(pred, "pred")
    return pred.astype(np.uint8 if full_scale <= 255 else np.uint16, order="C"), full_scale


def resized(pred: Array, height: int, width: int) -> Array:
    """Resize bilinearly. Binary and 8-bit maps come back as uint8, the others as float32."""
    pixels, full_scale = soft_map(pred)
    if pixels.dtype == np.uint8:
        return core.resize(pixels * np.uint8(255) if full_scale == 1 else pixels, height, width)
    low, high = pixels.min(), pixels.max()
    if not (low >= 0 and high <= full_scale):  # resizing could hide a few bad values among the rest
        raise InputError(f"pred must be from 0 to {full_scale}, but runs from {low} to {high}")
    return core.resize((pixels / full_scale).astype(np.float32), height, width).clip(0, 1)


def prepare_truth(truth: Array) -> core.Truth:
    """Threshold a truth at mid-grey. A mask of class labels is an error."""
    if truth.dtype == np.uint8:  # the usual case needs no look at the range
        prepared = core.Truth(pixels := as_buffer(truth), MID_GREY)
        if prepared.area:
            if 0 < core.brightest_grey(pixels) < MID_GREY:
                _refuse_labels_with_void(pixels, 255)
            return prepared
    if truth.dtype.kind == "b":
        return core.Truth(as_buffer(truth), 0)
    full_scale = full_scale_of(truth, "truth")
    prepared = core.Truth(*above_mid_grey(truth, full_scale))
    if full_scale > 1 and not prepared.area:
        raise InputError(
            f"truth has values up to {truth.max()}, but none above mid-grey, where foreground "
            "starts: give it as bool, 0/1 or 0/255, or for files give --truth-value (truth_value)"
        )
    if full_scale > 1:
        _refuse_labels_with_void(truth, full_scale)
    return prepared


def _refuse_labels_with_void(truth: Array, white: int) -> None:
    """Refuse white and dark values with no mid-greys: those are a void label and classes."""
    greys = truth[(truth > 0) & (truth < white)]
    label = greys.max(initial=0)
    if label == 1 or (0 < label < MID_GREY and greys.size >= MIN_LABELLED_PIXELS):
        raise InputError(
            f"truth holds {label:g} and {white} but no grey, so either could be the foreground: "
            f"give `truth == {label:g}` or `truth == {white}`, or for files --truth-value "
            f"{label:g} or {white} (truth_value). Only semantic scores have a void"
        )


def as_floats(values: Array) -> Array:
    """Return floats of any width as a buffer of float32 or float64."""
    return as_buffer(values.astype(np.float32 if values.itemsize <= 4 else np.float64, copy=False))


def _is_list_of_maps(value: ArrayLike) -> bool:
    first = value[0] if isinstance(value, list | tuple) and value else None
    return _is_pillow_image(first) or getattr(first, "ndim", 0) > 1


def _is_pillow_image(value: ArrayLike) -> bool:
    return hasattr(value, "getpalette")


def _as_array(value: ArrayLike, name: str) -> Array:
    """Convert to an array. A Pillow image gives its grey levels, never its palette indices."""
    if type(value) is list and value and _is_pillow_image(value[0]):
        value = [_as_array(picture, name) for picture in value]
    array = as_array(value, name)
    if array is value or not _is_pillow_image(value):
        return array
    try:
        is_plain = value.mode in ("RGB", "RGBA") or (array.ndim == 2 and value.mode != "P")
        pixels = array if is_plain else np.asarray(value.convert("RGBA"))
        return as_grey(pixels, has_alpha=pixels.shape[2:] == (4,))[0]
    except InputError as error:
        raise InputError(f"{name} {error}") from None


def full_scale_of(values: Array, name: str) -> int:
    """Return the first of 1, 255 and 65535 that no value of a map exceeds."""
    low, high = 0 if values.dtype.kind == "u" else values.min().item(), values.max().item()
    for full_scale in 1, 255, 65535:
        if low >= 0 and high <= full_scale:
            return full_scale
    raise InputError(f"{name} must be from 0 to 1, 255 or 65535, but runs from {low} to {high}")


def _maps(array: Array, name: str) -> Array:
    shape = array.shape
    if array.ndim == 4 and shape[1] in (1, 3):
        array = _grey(np.moveaxis(array, 1, -1), name)
    elif array.ndim in (3, 4) and shape[-1] in (1, 3):
        array = _grey(array, name)
    has_channels = array.ndim == len(shape) == 3 and shape[2] <= 4 and shape[1] > TALLEST_THIN_MAP
    if array.ndim not in (2, 3) or has_channels:
        raise InputError(
            f"{name} must be (H, W), (H, W, C), (N, H, W), (N, C, H, W) or (N, H, W, C), "
            f"with C of 1 or 3, not {shape}"
        )
    return array[0] if array.ndim == 3 and len(array) == 1 else array


def _grey(array: Array, name: str) -> Array:
    if array.shape[-1] == 3 and not is_grey(array):
        raise InputError(f"{name} has three channels that differ or hold NaN: it must be grey")
    return array[..., 0]
