"""The usual masks, PNG files of one channel, which are counted as they are decoded.

Threads wait for each other in Python, so this way has as little of it as can be.
"""

from collections.abc import Sequence

import deflate
import numpy as np

from regionkit._core.png import PlainPng, read_plain
from regionkit.io.limits import MAX_PIXELS
from regionkit.io.mask_type import Mask
from regionkit.io.png import Png

_NO_PIXELS = np.empty((0, 0), np.uint8)


def read_plain_pngs(paths: Sequence[str]) -> list[PlainPng]:
    """Read files of one size and one channel. If they are any others, return none."""
    try:
        return read_plain(paths, MAX_PIXELS, deflate.crc32, deflate.zlib_decompress)
    except deflate.DeflateError:
        return []


def without_pixels(file: PlainPng) -> Mask:
    """Return a mask that has only the file's palette and depth."""
    return Png._make(file.chunks()).mask(_NO_PIXELS)
