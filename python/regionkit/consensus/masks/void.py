"""What 255 means: void, or the white of a black-and-white mask. Each person's values tell."""

from collections.abc import Mapping
from enum import IntFlag
from typing import Literal, TypeAlias

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.checks import whole_number
from regionkit._base.errors import InputError

IgnoreIndex: TypeAlias = int | Literal["auto"] | None
WHITE = 255
# Beside 255, a value this high may be a shade of grey: a soft edge, or the 128 of three classes.
LOWEST_GREY = 64
_WAYS_OUT = (
    "If 255 is void, give ignore_index=255 (--ignore-index 255); if it is a class of its own, "
    "ignore_index=None (--no-void); to make the masks binary, `mask > level` (--threshold LEVEL)"
)


class Signs(IntFlag):
    """What a person's masks hold, apart from 0."""

    WHITE = 1
    CLASSES = 2  # any other label
    BOTH = 4  # in one mask, which shows that 255 is no foreground
    GREYS = 8


def checked_void(ignore_index: IgnoreIndex) -> IgnoreIndex:
    """Return the argument if it is valid."""
    if ignore_index is None or ignore_index == "auto":
        return ignore_index
    return whole_number(ignore_index, "ignore_index", -(2**63), 2**64)


def signs_of(labels: Array, drawn: Array) -> list[int]:
    """Return each person's `Signs`, from the (labels, people) counts of one image."""
    values = labels.astype(float)[:, None]
    is_class = (values != 0) & (values != WHITE)
    white, classes, greys = (
        (kind & (drawn > 0)).any(axis=0)
        for kind in (values == WHITE, is_class, is_class & (values >= LOWEST_GREY))
    )
    flags = [Signs.WHITE, Signs.CLASSES, Signs.BOTH, Signs.GREYS]
    return list(np.dot(flags, [white, classes, white & classes, greys]).tolist())


def usual_void(people: Mapping[str, int]) -> int | None:
    """Return 255 if it is void and None if not, and refuse masks in which it could be either."""

    def first(sign: Signs, without: int = 0) -> str | None:
        return next(
            (name for name, has in people.items() if has & sign and not has & without), None
        )

    if first(Signs.WHITE) is None or (with_classes := first(Signs.CLASSES)) is None:
        return None
    if (name := first(Signs.WHITE, without=Signs.BOTH)) is not None:
        raise InputError(
            f"{name} has a mask of only 0 and 255, but {with_classes} has other labels. {_WAYS_OUT}"
        )
    if (name := first(Signs.GREYS)) is not None:
        raise InputError(f"{name} has values that may be shades of grey, beside 255. {_WAYS_OUT}")
    return WHITE
