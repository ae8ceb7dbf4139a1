"""What 255 means: void, or the white of a black-and-white mask.

Taken for void, white would hide the whole foreground, and a blank prediction would score 1.
"""

from collections.abc import Collection
from functools import cache
from itertools import chain, combinations
from typing import TypeAlias

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit._core import semantic as core
from regionkit.semantic.cells import SIDES, Side
from regionkit.semantic.protocol import Protocol

WHITE = 255
# The sides on which 255 is read as class 1.
WhiteSides: TypeAlias = tuple[Side, ...]
_OR_VOID = "if it is void, give ignore_index=255 (--ignore-index 255)"


def undecided_sides(protocol: Protocol) -> WhiteSides:
    """Return the sides that may yet turn out to be black and white."""
    if protocol.num_classes != 2:
        return ()
    encodings = zip(SIDES, (protocol.truth, protocol.pred), strict=True)
    return tuple(side for side, values in encodings if values.is_plain and values.has_default_void)


@cache
def possible_readings(sides: WhiteSides) -> list[WhiteSides]:
    """Return every choice among `sides`."""
    return list(chain.from_iterable(combinations(sides, size) for size in range(len(sides) + 1)))


def white_in_image(pairs: Array, protocol: Protocol) -> WhiteSides:
    """Return the undecided sides on which one image's `count_pairs` has 255 but no 1."""
    values = {"pred": pairs[:, 0].tolist(), "truth": pairs[:, 1].tolist()}
    return tuple(s for s in undecided_sides(protocol) if WHITE in values[s] and 1 not in values[s])


def white_sides(
    cells: Array, protocol: Protocol, unproven: Collection[Side], is_one_call: bool
) -> WhiteSides:
    """Return the sides that are black and white, and refuse those that could be either.

    A side is `unproven` until one of its images holds both 1 and 255, which shows that 255 is void.
    """
    white = []
    for side in SIDES:
        if not protocol.encoding_of(side).has_default_void:
            continue
        zeros, others, void = core.marginal(cells, side == "truth")
        if not void or (others and side not in unproven):
            continue
        as_class = f"{side}_map={{255: 1}} (--{side}-map 255:1)"
        if others:
            way = "give `mask > 0`" if is_one_call else f"give {as_class}"
            raise InputError(
                f"{side} mixes masks of 0 and 1 with masks of 0 and 255. If 255 is also class 1, "
                f"{way}; {_OR_VOID}"
            )
        if side in undecided_sides(protocol) and not is_one_call:
            white.append(side)
        elif protocol.num_classes == 2:
            # One batch may well be all background and padding, so only a whole dataset can tell.
            way = "give `mask > 0`, or use SemanticMeter" if is_one_call else f"give {as_class}"
            raise InputError(f"{side} holds 255 but never 1. If 255 is class 1, {way}; {_OR_VOID}")
        elif zeros:
            way = "give `mask > 0`" if is_one_call else f"give 2 classes, or {as_class}"
            raise InputError(
                f"{side} holds only 0 and 255, but there are {protocol.num_classes} classes. If "
                f"255 is class 1, {way}; {_OR_VOID}"
            )
    return tuple(white)
