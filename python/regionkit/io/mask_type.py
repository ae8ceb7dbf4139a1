"""A mask as its file stores it."""

from typing import NamedTuple

import numpy as np

from regionkit._base.arrays import Array
from regionkit.io.geometry import Geometry


class Mask(NamedTuple):
    """Stored values, never scaled or turned: a 1-bit file holds 0 and 1, a palette file indices."""

    pixels: Array
    palette: Array | None = None  # (N, 3) uint8, or (N, 4) with alpha
    bits: int | None = None  # of one stored value; None for .npy
    band_axis: int | None = None  # where the colour channels or other bands lie, if there are any
    has_alpha: bool = False  # whether the last band is alpha
    orientation: int = 1  # the EXIF tag; 1 is upright
    is_lossy: bool = False
    geometry: Geometry | None = None  # of NIfTI, NRRD and TIFF

    def bands_last(self) -> Array:
        """Return the pixels with any bands on the last axis."""
        at = self.band_axis
        return self.pixels if at in (None, -1) else np.moveaxis(self.pixels, at or 0, -1)
