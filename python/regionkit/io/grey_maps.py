"""Reading a foreground map from any kind of image file, as grey levels."""

import os

import numpy as np

from regionkit._arrays import Array
from regionkit._errors import InputError
from regionkit.foreground.grey import as_grey, is_grey
from regionkit.io.files import PathLike, blaming
from regionkit.io.images import PHOTO_SUFFIXES, opened_image
from regionkit.io.masks import read_mask

MAP_SUFFIXES = (*PHOTO_SUFFIXES, ".npy")


def read_grey_map(path: PathLike) -> Array:
    """Read an (H, W) map: bool from a 1-bit file, uint8 or uint16 levels, or what a `.npy` holds.

    One flat colour on black is a binary map. Any other picture in colour is an error.
    """
    is_jpeg = os.fspath(path).lower().endswith((".jpg", ".jpeg"))
    if is_jpeg and (levels := _read_grey_jpeg(path)) is not None:
        return levels
    pixels, palette, bits = read_mask(path)
    with blaming(path):
        if bits is None:
            return _one_map(pixels)
        if palette is None and bits < 8:
            return pixels.view(np.bool_) if bits == 1 else pixels * np.uint8(255 // (2**bits - 1))
        return as_grey(pixels, palette)


def _read_grey_jpeg(path: PathLike) -> Array | None:
    """Decode only the brightness, if the picture shows no colour at an eighth of its size."""
    with opened_image(path) as image:
        if image.mode == "L" and image.format == "JPEG":
            return np.asarray(image)
        if not (image.draft(None, (1, 1)) and image.mode == "RGB" and is_grey(np.asarray(image))):
            return None
    with opened_image(path) as image:
        image.draft("L", None)
        return np.asarray(image)


def _one_map(array: Array) -> Array:
    if array.ndim > 2 and array.squeeze().ndim == 2:
        return array.squeeze()
    if array.ndim != 2 or array.size == 0:
        raise InputError(f"must hold one (H, W) map, not an array of shape {array.shape}")
    return array
