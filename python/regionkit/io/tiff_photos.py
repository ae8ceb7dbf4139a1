"""What a TIFF's pages and bands mean as a photo."""

from typing import Any

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.io import tiff
from regionkit.io.files import PathLike
from regionkit.io.mask_type import Mask
from regionkit.io.pages import choose_page

_ALPHA = (1, 2)  # values of the ExtraSamples tag; 0 marks another band, such as near infrared


def read_tiff_photo(
    path: PathLike, page: int | None, channel_axis: int | None
) -> tuple[Array, int]:
    """Return the (H, W) or (H, W, C) photo as `read_photo` describes it, and its orientation."""
    with tiff.opened_tiff(path) as images:
        is_uniform = len({(image.shape, image.dtype) for image in images}) == 1
        stacks = [_decode(part) for part in ([images] if is_uniform else [[i] for i in images])]
    pages = [(pixels, orientation) for stack, orientation in stacks for pixels in stack]

    (stack, orientation), other_ways = stacks[0], ""
    if is_uniform and len(stack) > 1 and stack.shape[3] == 1:
        if channel_axis is not None:
            return np.moveaxis(stack[..., 0], channel_axis, -1), orientation
        other_ways = (
            f". If its {stack.shape[:3]} array is one photo, give the axis of the bands: "
            "--channel-axis 0 or -1 (channel_axis=0)"
        )
    pixels, orientation = pages[choose_page(path, page, len(pages), other_ways)]
    return pixels[..., 0] if pixels.shape[2] == 1 else pixels, orientation


def _decode(images: list[Any]) -> tuple[Array, int]:
    """Return images of one shape as (pages, H, W, C), and their orientation."""
    mask, photometric = tiff.decode_tiff(images)
    pixels, axes, tags = mask.bands_last(), images[0].axes, images[0].keyframe
    if mask.band_axis is not None:
        pixels = _without_alpha(pixels, tags.extrasamples, mask)
    elif "C" in axes:  # ImageJ and OME keep each channel on a page of its own
        pixels = np.moveaxis(pixels, axes.index("C") - len(axes), -1)
    else:
        pixels = pixels.reshape(-1, tags.imagelength, tags.imagewidth, 1)
    stack = pixels.reshape(-1, *pixels.shape[-3:])
    return _colours(stack, mask, photometric), mask.orientation


def _without_alpha(pixels: Array, extra_samples: tuple[int, ...], mask: Mask) -> Array:
    """Drop the bands that are marked as alpha and do hold transparency."""
    # Some writers of RGBA leave out the tag.
    kinds = extra_samples or ((_ALPHA[0],) if mask.has_alpha else ())
    marked = [band for band, kind in enumerate(kinds, -len(kinds)) if kind in _ALPHA]
    alphas = [band for band in marked if _is_transparency(pixels[..., band].copy(), mask.bits or 8)]
    return np.delete(pixels, alphas, axis=-1) if alphas else pixels


def _is_transparency(band: Array, bits: int) -> bool:
    """Tell alpha from data, such as near infrared: writers mark any fourth band as alpha."""
    opaque = {"f": 1, "i": 2 ** (bits - 1) - 1}.get(band.dtype.kind, 2**bits - 1)
    highest, nearly_opaque = band.max(), 0.95 * opaque
    if nearly_opaque <= highest <= opaque:
        return bool(np.count_nonzero((band == 0) | (band >= nearly_opaque)) > band.size / 2)
    return bool(((band == 0) | (band == highest)).all())


def _colours(pixels: Array, mask: Mask, photometric: int) -> Array:
    white, is_unsigned = 2 ** (mask.bits or 8) - 1, pixels.dtype.kind == "u"
    # With several channels, a palette is only the tint that ImageJ shows one of them in.
    if mask.palette is not None and (pixels.shape[3] == 1 or mask.band_axis is not None):
        return mask.palette.take(pixels[..., 0], axis=0, mode="clip")
    if photometric == tiff.CMYK and is_unsigned:
        light = white - pixels.astype(np.min_scalar_type(white * (white + 1)))
        pixels = ((light[..., :3] * light[..., 3:4] + white // 2) // white).astype(pixels.dtype)
    elif photometric > tiff.PALETTE:
        raise InputError("holds Lab or other such colours; a photo is grey, palette, RGB or CMYK")
    elif photometric == tiff.MIN_IS_WHITE and is_unsigned:
        pixels = white - pixels
    return pixels * np.uint8(255 // white) if white < 255 else pixels
