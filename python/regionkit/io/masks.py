"""Reading masks with their stored values untouched."""

import os
from tokenize import TokenError

import numpy as np

from regionkit._base.arrays import as_array
from regionkit._base.errors import InputError
from regionkit.io import nifti, nrrd, png, tiff
from regionkit.io.files import PathLike, blaming, decoding
from regionkit.io.images import opened_image
from regionkit.io.mask_type import Mask
from regionkit.io.pillow_masks import decode_bmp, pillow_mask
from regionkit.io.tiff_stacks import tiff_geometry

LOSSY_SUFFIXES = (".jpg", ".jpeg")
VOLUME_SUFFIXES = (*nifti.SUFFIXES, *nrrd.SUFFIXES)
MASK_SUFFIXES = (".png", ".tif", ".tiff", ".bmp", ".gif", ".npy", *VOLUME_SUFFIXES, *LOSSY_SUFFIXES)


def read_mask(path: PathLike) -> Mask:
    """Read an image, a volume or a `.npy`, by its content and whatever its extension says."""
    with blaming(path):
        if plain := png.read_plain_pngs([os.fspath(path)]):  # as nearly all masks are
            return png.plain_mask(*plain)
        with open(path, "rb", buffering=0) as file:
            start = file.read(len(png.SIGNATURE))
            if start == png.SIGNATURE:
                return png.decode_png(start + file.read())
            if start.startswith(b"BM"):
                return decode_bmp(bytearray(start + file.read()))
        if start.startswith(tiff.SIGNATURES):
            return _read_tiff(path)
        if start.startswith(np.lib.format.MAGIC_PREFIX):
            return _read_array(path)
        if start.startswith((*nifti.SIGNATURES, nrrd.SIGNATURE)):
            read = nrrd.read_nrrd if start.startswith(nrrd.SIGNATURE) else nifti.read_nifti
            values, geometry = read(path)
            return Mask(values, geometry=geometry)
        with opened_image(path) as image:
            return pillow_mask(image)


def _read_array(path: PathLike) -> Mask:
    with decoding():
        try:
            # Mapped first, so that a header cannot ask for more memory than the file holds.
            mapped = np.load(path, mmap_mode="r")
        except (ValueError, OverflowError, TokenError, OSError) as error:  # the last on Windows
            raise InputError(f"is damaged, or is not an array of numbers: {error}") from error
    return Mask(as_array(np.array(mapped), "the array"))


def _read_tiff(path: PathLike) -> Mask:
    with tiff.opened_tiff(path) as images:
        mask, photometric = tiff.decode_tiff(images)
        geometry = tiff_geometry(images[0].keyframe, mask)
    if photometric > tiff.PALETTE:
        raise InputError("holds CMYK, Lab or other such colours; a mask is grey, palette or RGB")
    return mask._replace(geometry=geometry)
