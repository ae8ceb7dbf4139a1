"""Reading masks with their stored values untouched."""

import numpy as np

from regionkit._arrays import Array
from regionkit.io.files import PathLike, blaming
from regionkit.io.images import opened_image
from regionkit.io.mask_type import Mask

MASK_SUFFIXES = (".png", ".tif", ".tiff", ".bmp", ".npy")


def read_mask(path: PathLike) -> Mask:
    """Read a PNG, `.npy` or any other image that Pillow opens."""
    if str(path).lower().endswith(".npy"):
        with blaming(path):
            return Mask(np.load(path))
    with opened_image(path) as image:
        pixels: Array = np.asarray(image)
        if image.mode == "1":
            return Mask((pixels.view(np.uint8) != 0).view(np.uint8), bits=1)
        if image.mode == "P":
            return Mask(pixels, np.array(image.getpalette(), np.uint8).reshape(-1, 3), bits=8)
        return Mask(pixels, bits=8 * pixels.itemsize)
