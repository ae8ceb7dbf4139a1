"""Reading a foreground map from any kind of image file, as grey levels."""

import numpy as np

from regionkit._arrays import Array, as_buffer
from regionkit.foreground.inputs import is_grey
from regionkit.io.files import PathLike, blaming
from regionkit.io.images import PHOTO_SUFFIXES
from regionkit.io.masks import read_mask

MAP_SUFFIXES = (*PHOTO_SUFFIXES, ".gif", ".npy")
# Lossy files tint a grey picture a little. Channels further apart than this are in colour.
WIDEST_TINT = 32 / 255
LUMA_PER_MILLE = (299, 587, 114)


def read_grey_map(path: PathLike) -> Array:
    """Read an (H, W) map: bool from a 1-bit file, uint8 or uint16 levels, or what a `.npy` holds.

    One flat colour on black is a binary map. Any other picture in colour is an error.
    """
    pixels, palette, bits = read_mask(path)
    with blaming(path):
        if bits is None:
            return _one_map(pixels)
        if palette is not None:
            entries = palette[:, 0] if is_grey(palette) else palette
            pixels = entries.take(pixels, axis=0, mode="clip")
        elif bits == 1:
            return pixels.view(np.bool_)
        elif bits < 8:
            return pixels * np.uint8(255 // (2**bits - 1))
        return pixels if pixels.ndim == 2 else _without_channels(pixels)


def _one_map(array: Array) -> Array:
    if array.ndim > 2 and array.squeeze().ndim == 2:
        return array.squeeze()
    if array.ndim != 2 or array.size == 0:
        raise ValueError(f"must hold one (H, W) map, not an array of shape {array.shape}")
    return array


def _without_channels(pixels: Array) -> Array:
    channels = pixels.shape[2]
    if (
        channels in (2, 4)
        and np.ptp(pixels[..., -1])
        and not np.ptp(pixels[..., :-1], (0, 1)).any()
    ):
        raise ValueError("is one flat colour whose alpha varies: save the alpha as a grey image")
    if channels == 2 or is_grey(pixels):
        return pixels[..., 0]

    planes = [as_buffer(pixels[..., c]) for c in range(3)]
    brightest, darkest = np.maximum.reduce(planes), np.minimum.reduce(planes)
    if (brightest - darkest).max() <= WIDEST_TINT * np.iinfo(pixels.dtype).max:
        luma = sum(np.int32(share) * p for share, p in zip(LUMA_PER_MILLE, planes, strict=True))
        return np.asarray((luma + 500) // 1000, pixels.dtype)
    painted: Array = brightest > 0
    if any(np.ptp(plane[painted]) for plane in planes):
        raise ValueError("is in several colours, but a foreground map must be grey")
    return painted
