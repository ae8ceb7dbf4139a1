"""The colours of a mask's stored values, and palettes whose indices are not labels."""

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.io.mask_type import Mask
from regionkit.semantic.masks import Masks
from regionkit.semantic.pairs import Pairs
from regionkit.semantic.protocol import Protocol

GREY = 0x010101
CHANNEL_WEIGHTS = np.array([1 << 16, 1 << 8, 1])


def colours_of(stored: Array, mask: Mask) -> Array:
    """Return the 0xRRGGBB in which a viewer shows each of a mask's `stored` values."""
    if mask.palette is not None:
        if stored.max(initial=0) >= len(mask.palette):
            raise InputError(f"is damaged: its palette has no entry {stored.max()}")
        return np.asarray(mask.palette[stored, :3] @ CHANNEL_WEIGHTS)
    if mask.pixels.dtype.kind == "V":
        return stored
    brightest = (1 << min(mask.bits or 8, 8)) - 1
    return np.asarray(stored * (255 // brightest) * GREY)


def refuse_renumbered(pred: Mask, truth: Mask, masks: Masks, protocol: Protocol) -> None:
    """Refuse a class that is mostly predicted in its own colour, but under another index.

    Image editors and PNG optimisers keep a mask's colours, and number them afresh in a palette of
    just those that occur.
    """
    _, _, stored, values = masks
    if not (_is_trimmed(pred, stored[:, 0]) or _is_trimmed(truth, stored[:, 1])):
        return
    predicted, true = protocol.pred.look_up(values[:, 0]), protocol.truth.look_up(values[:, 1])
    is_wrong = (predicted != true) & protocol.is_counted(true) & Pairs.stack([stored]).is_leading()
    looks_right = colours_of(stored[:, 0], pred) == colours_of(stored[:, 1], truth)
    if (is_wrong & looks_right & (stored[:, 0] != stored[:, 1])).any():
        raise InputError(
            "has the colours of its truth under other numbers, so a palette was renumbered: "
            "to read the masks by their colours, give --colors (colors)"
        )


def _is_trimmed(mask: Mask, stored: Array) -> bool:
    """Tell whether the palette has only colours that occur, apart from the black that pads it."""
    used = len(set(stored.tolist()))
    return mask.palette is not None and stored.max() < used and not mask.palette[used:, :3].any()
