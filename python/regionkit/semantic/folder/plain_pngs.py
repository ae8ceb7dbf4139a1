"""The usual masks, PNG files of one channel, counted as they are decoded.

Threads wait for each other in Python, so this way has as little of it as can be.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from regionkit import _core
from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.io.mask_type import Mask
from regionkit.io.png import Png, split_png

_NO_PIXELS = np.empty((0, 0), np.uint8)


class PlainPng(NamedTuple):
    """A file whose rows are inflated, but still filtered."""

    png: Png
    scanlines: Array

    def header(self) -> Mask:
        """Return a mask that has the file's palette and depth, but no pixels."""
        return self.png.mask(_NO_PIXELS)

    def count_pairs(self, truth: "PlainPng") -> Array:
        """Return what `count_pairs` would for the two files' pixels."""
        pred_layout, true_layout = self.png.layout, truth.png.layout
        return _core.png.count_pairs(self.scanlines, pred_layout, truth.scanlines, true_layout)


def read_plain_pngs(paths: Sequence[str]) -> list[PlainPng]:
    """Read files of one size and one channel. Any others are an `InputError` that names no file."""
    for path in paths:
        if not path.endswith((".png", ".PNG")):
            raise InputError("not all are PNG files")
    pngs = [*map(split_png, _core.png.read_files(paths))]
    for png in pngs:
        if png.is_interlaced or png.layout[:3] != (*pngs[0].layout[:2], 1):
            raise InputError("not all are plain, and of one size")
    return [PlainPng(png, png.scanlines()) for png in pngs]
