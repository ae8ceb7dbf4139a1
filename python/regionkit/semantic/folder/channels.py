"""From a semantic mask's colour channels, alpha or other bands to one value for each pixel."""

import numpy as np

from regionkit._base.alpha import SETTLE_ALPHA, AlphaRule, Found, split_alpha
from regionkit._base.arrays import Array, as_buffer
from regionkit._base.errors import InputError
from regionkit.io.mask_type import Mask


def one_band(
    mask: Mask, num_classes: int, has_colours: bool, rule: AlphaRule
) -> tuple[Mask, tuple[str, ...]]:
    """Return the mask with no bands, or with each colour as one item."""
    pixels = mask.bands_last()
    if mask.band_axis is None:
        pixels = squeezed(pixels)
        # With no colour table, three axes are a volume.
        if not (has_colours and pixels.ndim == 3 and pixels.shape[2] in (3, 4)):
            return mask._replace(pixels=pixels), ()
        return Mask(_as_colours(pixels)), ()
    bands = pixels
    ways: tuple[str, ...] = ()
    if mask.has_alpha:
        bands, found = _split_alpha(pixels, num_classes == 2 and not has_colours, rule)
        if found != "colours" and bands.shape[-1] == 1 and _is_cut_out(bands):
            return Mask(bands[..., 0] > 0), (found,)
        ways = (found,)
    if bands.shape[-1] == 3 and pixels.dtype == np.uint8:
        return Mask(_as_colours(pixels)), ways
    if (bands == bands[..., :1]).all():
        return Mask(bands[..., 0], mask.palette, mask.bits), ways
    if bands.shape[-1] == 3 and pixels.dtype == np.uint16 and not (bands % 257).any():
        return Mask(_as_colours((bands // 257).astype(np.uint8))), ways
    raise InputError(
        f"has {bands.shape[-1]} bands of {pixels.dtype.name} that differ: if they are one-hot "
        f"or scores, give --class-axis {mask.band_axis} (class_axis)"
    )


def _split_alpha(pixels: Array, is_binary: bool, rule: AlphaRule) -> tuple[Array, Found]:
    """Choose colours or alpha. Unless it is binary, only a mask of one colour is in its alpha."""
    if is_binary or rule != "auto":
        return split_alpha(pixels, rule)
    colours, alpha = pixels[..., :-1], as_buffer(pixels[..., -1])
    if alpha.min() == alpha.max() or (colours != colours[(0,) * (pixels.ndim - 1)]).any():
        return colours, "colours"
    if _is_cut_out(alpha):
        raise InputError(f"is one colour, and partly transparent: {SETTLE_ALPHA}")
    return split_alpha(pixels)


def _is_cut_out(alpha: Array) -> bool:
    """Tell whether an alpha band is only clear or opaque, and so holds no other labels."""
    return alpha.dtype.kind == "u" and bool(
        ((alpha == 0) | (alpha == np.iinfo(alpha.dtype).max)).all()
    )


def squeezed(pixels: Array) -> Array:
    """Drop the spare axes of an image or a volume."""
    return pixels.squeeze() if pixels.ndim > 2 else pixels


def _as_colours(pixels: Array) -> Array:
    if pixels.dtype != np.uint8:
        raise InputError(f"has {pixels.dtype.name} colours, but a colour mask's are uint8")
    return as_buffer(pixels).view(f"V{pixels.shape[-1]}")[..., 0]
