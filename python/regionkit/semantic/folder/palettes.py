"""The colours of a mask's stored values, and palettes whose indices are not labels."""

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.io.mask_type import Mask
from regionkit.semantic.encoding import COLOUR
from regionkit.semantic.masks import Masks
from regionkit.semantic.pairs import Pairs
from regionkit.semantic.presets import PRESETS, WITH_OWN_IDS, DatasetName, Preset
from regionkit.semantic.protocol import Protocol

GREY = 0x010101
CHANNEL_WEIGHTS = np.array([1 << 16, 1 << 8, 1])
_BY_COLOURS = (
    "so a palette was renumbered: to read the masks by their colours, give --colors (colors)"
)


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


def greys_or_colours(stored: Array, dataset: DatasetName | None) -> Array:
    """Return the values of all of one RGB file's 0xRRGGBB. Greys are labels that were saved as RGB.

    A dataset may have grey classes too. They are meant if the file has other colours, or nothing
    but such greys. Black alone is label 0.
    """
    colours, is_grey = stored + COLOUR, stored % GREY == 0
    known = PRESETS[dataset].colour_ids.keys() if dataset else set()
    if known and (not is_grey.all() or (stored.any() and known >= set(colours.tolist()))):
        return np.asarray(colours)
    return np.where(is_grey, stored // GREY, colours)


def refuse_renumbered(pred: Mask, truth: Mask, masks: Masks, protocol: Protocol) -> None:
    """Refuse a class that is mostly predicted in its own colour, but under another index.

    Image editors and PNG optimisers keep a mask's colours, and number them afresh in a palette of
    just those that occur.
    """
    stored, values = masks.stored, masks.values
    sides = [(pred, stored[:, 0]), (truth, stored[:, 1])]
    if not (trimmed := [side for side in sides if _is_trimmed(*side)]):
        return
    if protocol.dataset and any(_belies(*side, PRESETS[protocol.dataset]) for side in trimmed):
        raise InputError(
            f"it or its truth has the colours of {protocol.dataset} under other numbers, "
            f"{_BY_COLOURS} in place of the dataset"
        )
    if protocol.dataset in WITH_OWN_IDS:  # the two sides may rightly differ in their numbers
        return
    predicted, true = protocol.pred.look_up(values[:, 0]), protocol.truth.look_up(values[:, 1])
    is_wrong = (predicted != true) & protocol.is_counted(true) & Pairs.stack([stored]).is_leading()
    looks_right = colours_of(stored[:, 0], pred) == colours_of(stored[:, 1], truth)
    if (is_wrong & looks_right & (stored[:, 0] != stored[:, 1])).any():
        raise InputError(f"has the colours of its truth under other numbers, {_BY_COLOURS}")


def _belies(mask: Mask, stored: Array, preset: Preset) -> bool:
    """Tell whether a palette has a dataset's colours, but at neither its label nor train ids."""
    colours = colours_of(stored, mask)
    shown = dict(zip(stored.tolist(), (COLOUR + colours).tolist(), strict=True))
    if not (preset.colour_ids.keys() >= set(shown.values()) and (colours % GREY).any()):
        return False
    classes = [(index, preset.colour_ids[colour]) for index, colour in shown.items()]
    are_train_ids = all(label in (index, None) for index, label in classes)
    return not (are_train_ids or all(preset.label_ids.get(i) == label for i, label in classes))


def _is_trimmed(mask: Mask, stored: Array) -> bool:
    """Tell whether the palette has only colours that occur, apart from the black that pads it."""
    used = len(set(stored.tolist()))
    return mask.palette is not None and stored.max() < used and not mask.palette[used:, :3].any()
