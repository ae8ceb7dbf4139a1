"""Whether a picture with an alpha band holds its mask in the alpha or in its colours."""

from typing import Literal, TypeAlias

import numpy as np

from regionkit._base.arrays import Array, as_buffer
from regionkit._base.errors import InputError

AlphaRule: TypeAlias = Literal["auto", "mask", "ignore"]
ALPHA_RULES: tuple[AlphaRule, ...] = ("auto", "mask", "ignore")
# Where the mask was found. "either" is a picture whose colours and alpha show the same shape.
Found: TypeAlias = Literal["alpha", "colours", "either"]
SETTLE_ALPHA = "give --alpha mask or --alpha ignore (alpha=)"
# A drawn mask has soft edges at most, so nearly all of it is black or its one colour.
MIN_CRISP_SHARE = 0.9


def split_alpha(picture: Array, rule: AlphaRule = "auto") -> tuple[Array, Found]:
    """Return the bands of an (..., C) picture that hold its mask, and which those are.

    That is the alpha if it cuts out a photo or one flat colour, and otherwise the colours.
    """
    colours, alpha = picture[..., :-1], as_buffer(picture[..., -1])
    if rule == "ignore":
        return colours, "colours"
    opaque = np.iinfo(alpha.dtype).max if alpha.dtype.kind in "iu" else 1
    lowest = alpha.min()
    if lowest > opaque / 2 and rule == "auto":
        is_white = colours.flat[0] == opaque and colours.min() == opaque
        return colours, "either" if is_white else "colours"

    brightness = np.maximum.reduce([as_buffer(band) for band in np.moveaxis(colours, -1, 0)])
    if lowest > opaque / 2:
        return (colours, "colours") if _is_drawn(brightness) else (alpha[..., None], "alpha")
    visible = alpha > 0
    if np.array_equal(brightness > 0, visible) and _is_flat(brightness[visible]):
        has_soft_edges = not _is_flat(alpha[visible])
        return alpha[..., None] if has_soft_edges else colours, "either"
    if rule == "auto" and not _is_flat(brightness):
        if not visible.any():  # an empty cut-out, or a writer that left the alpha at 0
            if _is_drawn(brightness):
                return colours, "colours"
            if (colours == colours[..., :1]).all():
                raise InputError(f"is grey, but wholly transparent: {SETTLE_ALPHA}")
        elif _is_drawn(brightness[visible]):
            if brightness[~visible].any():
                raise InputError(f"shows one mask in its colours, another in alpha: {SETTLE_ALPHA}")
            return colours, "colours"
    return alpha[..., None], "alpha"


def _is_flat(values: Array) -> bool:
    return not values.size or values.min() == values.max()


def _is_drawn(brightness: Array) -> bool:
    """Tell a mask on black from a photo, or from one flat colour."""
    black, lit = np.count_nonzero(brightness == 0), np.count_nonzero(brightness == brightness.max())
    return bool(0 < black < brightness.size and black + lit >= MIN_CRISP_SHARE * brightness.size)
