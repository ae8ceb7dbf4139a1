"""Reading a frame's mask, and deciding which objects the values in a video's masks stand for."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from regionkit._base.alpha import split_alpha
from regionkit._base.arrays import Array, as_buffer
from regionkit._base.errors import InputError
from regionkit._base.grey import MID_GREY, is_grey
from regionkit.io.files import blaming
from regionkit.io.grey_maps import grey_levels
from regionkit.io.mask_type import Mask
from regionkit.io.masks import read_mask

Objects: TypeAlias = Literal["auto", "merged", "values"]
WHITE = 255
# Ids count from 1, so a grey file with a value from here to 254 probably holds shades.
FIRST_SHADE = 64
MERGE = "Give the objects the same ids, or give --objects merged to score them as one (objects)"
SETTLE = (
    "Give --objects merged to score one object, or --objects values if every value but 0 is an "
    "object of its own (objects)"
)


class Kind(IntEnum):
    """What a mask holds. A video is of the highest kind among its frames."""

    BINARY = 0  # one object, in white
    IDS = 1  # objects by number; white is void, and counts as background
    SHADES = 2  # a soft map


class Stored(NamedTuple):
    """A mask's values as bytes, and whether they are a colour palette's indices."""

    pixels: Array
    has_palette: bool

    def kind(self, values: bytes) -> Kind:
        """Tell what the mask would hold, if it were the only frame."""
        highest = max(values.replace(b"\xff", b""), default=0)
        if highest >= FIRST_SHADE and not self.has_palette:
            return Kind.SHADES
        return Kind.IDS if highest else Kind.BINARY


def read_stored(path: str, objects: Objects) -> Stored:
    """Read a palette's indices, or else grey levels."""
    mask = read_mask(path)
    is_plain = mask.pixels.ndim == 2 and mask.pixels.dtype == np.uint8 and not mask.is_lossy
    if is_plain and (mask.bits == 8 if mask.palette is None else _has_colours(mask.palette)):
        return Stored(as_buffer(mask.pixels), mask.palette is not None)
    with blaming(path):
        if mask.is_lossy and objects != "merged":
            raise InputError("is lossy, so its values are no ids: give --objects merged (objects)")
        if (colours := _colours(mask)) is None:
            levels, _ = grey_levels(mask, "auto")
            return Stored(_as_bytes(levels > MID_GREY if mask.is_lossy else levels), False)
        if objects != "merged":
            raise InputError(
                "is in colours, with no palette that numbers its objects: to score them as one, "
                "give --objects merged (objects)"
            )
        return Stored(_as_bytes(colours.max(axis=-1) > 0), False)


def object_values(values: Iterable[int], kind: Kind, objects: Objects) -> dict[int, bytes]:
    """Return, by its id, the stored values of each object in a mask of some kind."""
    if objects == "values":
        return {value: bytes([value]) for value in values}
    if kind == Kind.IDS:
        values = [value for value in values if value != WHITE]
        if objects == "auto":
            return {value: bytes([value]) for value in values}
    else:
        values = [value for value in values if value > MID_GREY]
    return {1: bytes(values)} if values else {}


def _has_colours(palette: Array) -> bool:
    return not palette[:, 0].tobytes() == palette[:, 1].tobytes() == palette[:, 2].tobytes()


def _colours(mask: Mask) -> Array | None:
    """Return the channels of a mask that is painted in colours."""
    if mask.band_axis is None or mask.is_lossy:
        return None
    bands = split_alpha(mask.bands_last())[0] if mask.has_alpha else mask.bands_last()
    return bands if bands.shape[-1] == 3 and not is_grey(bands) else None


def _as_bytes(levels: Array) -> Array:
    if levels.dtype == np.bool_:
        return as_buffer(np.where(levels, np.uint8(WHITE), np.uint8(0)))
    if levels.dtype == np.uint8:
        return as_buffer(levels)
    ids = np.where(levels == 65535, WHITE, levels) if levels.dtype == np.uint16 else levels
    if not (ids.min() >= 0 and ids.max() <= WHITE and np.array_equal(ids, ids.astype(np.uint8))):
        raise InputError(
            f"must hold whole numbers from 0 to {WHITE}, but runs from {ids.min()} to {ids.max()}. "
            "`regionkit foreground` scores soft maps"
        )
    return as_buffer(ids.astype(np.uint8))
