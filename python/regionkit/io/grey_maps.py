"""Reading a foreground map from any kind of image file, as grey levels."""

import os

import numpy as np

from regionkit._base.alpha import AlphaRule, Found
from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit._base.grey import as_grey, is_grey
from regionkit.io.exif import exif_orientation, upright
from regionkit.io.files import PathLike, blaming
from regionkit.io.images import PHOTO_SUFFIXES, opened_image
from regionkit.io.mask_type import Mask
from regionkit.io.masks import LOSSY_SUFFIXES, read_mask

MAP_SUFFIXES = (*PHOTO_SUFFIXES, ".npy")


def read_grey_map(path: PathLike, *, alpha: AlphaRule = "auto", ignore_exif: bool = False) -> Array:
    """Read one foreground map, upright as its EXIF tag says.

    Parameters
    ----------
    path
        An image or a `.npy` file. One flat colour on black is a binary map, and a cut-out gives
        its alpha. Any other picture in colour is an error.
    alpha
        "mask" always takes the alpha for the map, and "ignore" never does.
    ignore_exif
        Leave the pixels as they are stored.

    Returns
    -------
    ndarray
        (H, W): bool from a 1-bit file, and otherwise the file's own type.

    Examples
    --------
    In the folder that `regionkit demo` writes:

    >>> from regionkit.io.grey_maps import read_grey_map
    >>> read_grey_map("foreground/truth/scene0.png").dtype
    dtype('uint8')
    """
    return read_levels(path, alpha, ignore_exif)[0]


def read_levels(path: PathLike, alpha: AlphaRule, ignore_exif: bool) -> tuple[Array, Found | None]:
    """Return `read_grey_map`'s array and, if the file has alpha, where it was found."""
    is_jpeg = os.fspath(path).lower().endswith(LOSSY_SUFFIXES)
    mask = (is_jpeg and _read_grey_jpeg(path)) or read_mask(path)
    with blaming(path):
        levels, found = grey_levels(mask, alpha)
    return levels if ignore_exif else upright(levels, mask.orientation), found


def grey_levels(mask: Mask, alpha: AlphaRule) -> tuple[Array, Found | None]:
    """Return the one (H, W) map in a file, as `as_grey` does."""
    pixels, palette, has_alpha = mask.bands_last(), mask.palette, mask.has_alpha
    axes = 2 if mask.band_axis is None else 3
    if pixels.ndim > axes:
        pixels = pixels.squeeze()
    if pixels.ndim != axes or pixels.size == 0:
        raise InputError(f"must hold one (H, W) map, not an array of shape {mask.pixels.shape}")
    if palette is not None:
        has_alpha = palette.shape[1] == 4
        entries = palette[:, 0] if is_grey(palette) and not has_alpha else palette
        pixels = entries.take(pixels if axes == 2 else pixels[..., 0], axis=0, mode="clip")
    elif mask.bits == 1 and axes == 2:
        pixels = pixels.view(np.bool_)
    elif mask.bits and mask.bits < 8 * pixels.itemsize and pixels.dtype.kind == "u":
        gain = np.iinfo(pixels.dtype).max / (2**mask.bits - 1)
        pixels = np.rint(pixels * gain).astype(pixels.dtype)
    return as_grey(pixels, has_alpha, alpha)


def _read_grey_jpeg(path: PathLike) -> Mask | None:
    """Decode only the brightness, if the picture shows no colour at an eighth of its size."""
    with opened_image(path) as image:
        if image.format != "JPEG":
            return None
        orientation = exif_orientation(image.info.get("exif"))
        if image.mode == "L":
            return Mask(np.asarray(image), orientation=orientation)
        if not (image.draft(None, (1, 1)) and image.mode == "RGB" and is_grey(np.asarray(image))):
            return None
    with opened_image(path) as image:
        image.draft("L", None)
        return Mask(np.asarray(image), orientation=orientation)
