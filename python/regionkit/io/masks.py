"""Reading masks with their stored values untouched."""

from tokenize import TokenError

import numpy as np

from regionkit._arrays import as_array
from regionkit._errors import InputError
from regionkit.io import png
from regionkit.io.files import PathLike, blaming
from regionkit.io.images import opened_image
from regionkit.io.mask_type import Mask

MASK_SUFFIXES = (".png", ".tif", ".tiff", ".bmp", ".npy")


def read_mask(path: PathLike) -> Mask:
    """Read a PNG, a `.npy`, or any other image that Pillow opens, whatever its extension says."""
    with blaming(path):
        with open(path, "rb", buffering=0) as file:
            start = file.read(len(png.SIGNATURE))
            if start == png.SIGNATURE:
                return png.decode_png(start + file.read())
        is_array = start.startswith(np.lib.format.MAGIC_PREFIX)
        return _read_array(path) if is_array else _read_with_pillow(path)


def _read_array(path: PathLike) -> Mask:
    try:
        # Mapped first, so that a header cannot ask for more memory than the file holds.
        mapped = np.load(path, mmap_mode="r")
    except (ValueError, OverflowError, TokenError) as error:
        raise InputError(f"is damaged, or is not an array of numbers: {error}") from error
    return Mask(as_array(np.array(mapped), "the array"))


def _read_with_pillow(path: PathLike) -> Mask:
    with opened_image(path) as image:
        if image.format == "TIFF" and getattr(image, "n_frames", 1) > 1:
            raise InputError("has several pages: save a volume as .npy, or each page by itself")
        pixels = np.asarray(image)
        if image.mode == "1":
            return Mask((pixels.view(np.uint8) != 0).view(np.uint8), bits=1)
        if image.mode == "P":
            return Mask(pixels, np.array(image.getpalette(), np.uint8).reshape(-1, 3), bits=8)
        if image.mode not in ("L", "LA", "RGB", "RGBA") and pixels.ndim == 3:
            raise InputError(f"holds {image.mode} colours; a mask is grey, palette or RGB")
        return Mask(pixels, bits=8 * pixels.itemsize)
