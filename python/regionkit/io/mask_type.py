"""A mask as its file stores it."""

from typing import NamedTuple

from regionkit._arrays import Array


class Mask(NamedTuple):
    """Stored values, never scaled: a 1-bit file holds 0 and 1, and a palette file its indices."""

    pixels: Array  # (H, W), or (H, W, C) for grey and alpha, RGB and RGBA
    palette: Array | None = None  # (N, 3) uint8
    bits: int | None = None  # of one stored value; None for .npy
