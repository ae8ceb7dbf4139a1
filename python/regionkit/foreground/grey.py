"""Reading a picture's palette or channels as the grey levels of a map."""

import numpy as np

from regionkit._arrays import Array, as_buffer
from regionkit._errors import InputError

# Lossy files tint a grey picture a little. Channels further apart than this are in colour.
WIDEST_TINT = 32 / 255
LUMA_PER_MILLE = (299, 587, 114)


def as_grey(pixels: Array, palette: Array | None = None) -> Array:
    """Return (H, W) levels from indices into an (N, 3) palette, or from up to four channels.

    One flat colour on black is a binary map. Any other picture in colour is an error.
    """
    if palette is not None:
        entries = palette[:, 0] if is_grey(palette) else palette
        pixels = entries.take(pixels, axis=0, mode="clip")
    return pixels if pixels.ndim == 2 else _without_channels(pixels)


def is_grey(image: Array) -> bool:
    """Tell whether the first three channels of an (..., W, C) image are equal."""
    if not image.flags.c_contiguous:
        return all(np.array_equal(image[..., 0], image[..., c]) for c in (1, 2))
    # Comparing each value with the next is many times quicker than striding over channels.
    width, channels = image.shape[-2:]
    rows = image.reshape(-1, width * channels)
    differs = (rows[:, 1:] != rows[:, :-1]).any(axis=0)
    return not (differs[::channels].any() or differs[1::channels].any())


def _without_channels(pixels: Array) -> Array:
    channels = pixels.shape[2]
    alpha_varies = channels in (2, 4) and np.ptp(pixels[..., -1])
    if alpha_varies and not np.ptp(pixels[..., :-1], (0, 1)).any():
        raise InputError("is one flat colour whose alpha varies: save the alpha as a grey image")
    if channels == 2 or is_grey(pixels):
        return pixels[..., 0]

    planes = [as_buffer(pixels[..., c]) for c in range(3)]
    brightest, darkest = np.maximum.reduce(planes), np.minimum.reduce(planes)
    if (brightest - darkest).max() <= WIDEST_TINT * np.iinfo(pixels.dtype).max:
        luma = sum(np.int32(share) * p for share, p in zip(LUMA_PER_MILLE, planes, strict=True))
        return np.asarray((luma + 500) // 1000, pixels.dtype)
    painted: Array = brightest > 0
    if any(np.ptp(plane[painted]) for plane in planes):
        raise InputError("is in several colours, but a foreground map must be grey")
    return painted
