"""TIFF, through tifffile. Pillow inverts, rescales or refuses many valid files."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit._core.tiff import lzw_refers_to_empty_table
from regionkit.io.files import PathLike, decoding
from regionkit.io.limits import check_pixels
from regionkit.io.mask_type import Mask

# Classic TIFF and BigTIFF, in either byte order.
SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
# The values of the PhotometricInterpretation tag.
MIN_IS_WHITE, MIN_IS_BLACK, RGB, PALETTE, CMYK, YCBCR = 0, 1, 2, 3, 5, 6
_LZW, _LOW_BIT_FIRST = 5, 2  # values of the tags Compression and FillOrder
_JPEG_COMPRESSIONS = (6, 7, 33007, 34892)
_ALPHA_SAMPLES = ((1,), (2,))


@contextmanager
def opened_tiff(path: PathLike) -> Iterator[list[Any]]:
    """Yield a file's full-size pages, or series of them, for `decode_tiff`."""
    import tifffile  # slow to import

    with decoding(), tifffile.TiffFile(path) as file:
        if not (images := _full_size_images(file)):
            raise InputError("is damaged: it holds no image")
        yield images


def decode_tiff(images: list[Any]) -> tuple[Mask, int]:
    """Return images of `opened_tiff`, with their axes as stored, and their photometric tag.

    A stack of pages has one more axis in front.
    """
    _check(images)
    stack = [image.asarray(maxworkers=1) for image in images]
    page, axes = images[0].keyframe, images[0].axes
    photometric = int(page.photometric)
    colours, orientation = page.colormap, page.tags.valueof("Orientation", 1)
    palette = _palette(colours) if photometric == PALETTE and colours is not None else None

    pixels = stack[0] if len(stack) == 1 else np.stack(stack)
    if pixels.dtype.kind not in "biuf":
        raise InputError(f"holds {pixels.dtype.name} values, which are not real numbers")
    if pixels.ndim < 2 or pixels.size == 0 or (palette is not None and pixels.dtype.kind == "f"):
        raise InputError("is damaged: its tags describe no image")
    is_lossy = page.compression in _JPEG_COMPRESSIONS
    photometric = RGB if is_lossy and photometric == YCBCR else photometric
    band_axis = _band_axis(pixels.shape, axes, page)
    is_rgba = photometric == RGB and page.samplesperpixel == 4
    mask = Mask(
        pixels.view(np.uint8) if pixels.dtype == np.bool_ else pixels,
        palette,
        page.bitspersample if isinstance(page.bitspersample, int) else 8,
        band_axis,
        band_axis is not None and (is_rgba or page.extrasamples in _ALPHA_SAMPLES),
        orientation if isinstance(orientation, int) else 1,
        is_lossy,
    )
    return mask, photometric


def _full_size_images(file: Any) -> list[Any]:
    """Return pages or series of them. Working out the series takes longer than a small mask."""
    if len(file.pages) == 1:
        page = file.pages.first
        # These keep a whole stack behind one page.
        if not (page.is_imagej or page.is_stk or "truncated" in page.description):
            return [page]
    return [s for s in file.series if not (s.keyframe.is_reduced or s.keyframe.is_mask)]


def _check(images: list[Any]) -> None:
    """Refuse, before decoding, what is too large, cut short, or more than one image."""
    if len({(image.shape, image.dtype) for image in images}) > 1:
        raise InputError(
            "has pages of several sizes or types, and does not mark which one is meant"
        )
    page = images[0].keyframe
    values = len(images) * math.prod(images[0].shape)
    # Up to four bands count as one pixel, as in other formats.
    check_pixels(page.imagewidth, values // max(page.imagewidth * min(page.samplesperpixel, 4), 1))
    for image in images:
        for part in filter(None, image if hasattr(image, "levels") else [image]):
            _check_strips(part)


def _check_strips(page: Any) -> None:
    file, tags = page.parent.filehandle, page.keyframe
    if max(map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))) > file.size:
        raise InputError("is cut short")
    if tags.compression == _LZW:
        from imagecodecs import bitorder_decode  # slow to import

        for strip, _ in file.read_segments(page.dataoffsets, page.databytecounts):
            data = bitorder_decode(strip) if strip and tags.fillorder == _LOW_BIT_FIRST else strip
            if lzw_refers_to_empty_table(data or b""):
                raise InputError("is damaged: its LZW data refers to nothing")


def _band_axis(shape: tuple[int, ...], axes: str, page: Any) -> int | None:
    """Find the bands, counting from the end. An array's own writer may have left axes unnamed."""
    if page.samplesperpixel == 1:
        return None
    axis = axes.index("S") - len(axes) if "S" in axes else -1 if page.planarconfig == 1 else -3
    return axis if len(shape) > 2 and shape[axis] == page.samplesperpixel else None


def _palette(colours: Array) -> Array:
    """A colour map has 16 bits, but some writers fill only the lower 8."""
    return np.asarray((colours >> 8 if colours.max() > 255 else colours).reshape(3, -1).T, np.uint8)
