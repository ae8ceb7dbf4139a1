"""How the values in a mask stand for classes."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from regionkit._arrays import Array
from regionkit._checks import listing, whole_number
from regionkit._errors import InputError
from regionkit.semantic.inputs import LABEL_RANGE, describe_classes

# From a stored value to a class, or to None for void. A sequence maps its positions.
LabelMap: TypeAlias = Mapping[int, int | None] | Sequence[int | None]

# A colour is the value COLOUR + 0xRRGGBB, which keeps it apart from plain labels.
COLOUR = 1 << 40
STRAY = -1


class Encoding:
    """One simultaneous look-up from values to codes: a class, or `num_classes` for void."""

    def __init__(self, codes: Mapping[int, int], allowed: str) -> None:
        self.table = dict(sorted(codes.items()))
        self.allowed = allowed  # completes "... holds 7, but"
        self._values = np.array(list(self.table), np.int64)
        self._codes = np.array(list(self.table.values()), np.int64)

    def look_up(self, values: Array) -> Array:
        """Return each value's code, or `STRAY`."""
        at = self._values[:-1].searchsorted(values)
        return np.where(self._values[at] == values, self._codes[at], STRAY)

    def decode(self, values: Array, name: str) -> Array:
        """Return each value's code; a stray is an error that names it, and the array `name`."""
        codes = self.look_up(values)
        if codes.min() == STRAY:
            strays = np.unique(values[codes == STRAY]).tolist()
            if _is_colour(strays[-1]) and not _is_colour(int(self._values[-1])):
                raise InputError(
                    f"{name} holds {_spell(strays[-1])}: to read colours, give --colors (colors)"
                )
            raise InputError(f"{name} holds {listing([*map(_spell, strays)])}, but {self.allowed}")
        return codes

    def check(self, values: Array, name: str) -> None:
        """Raise as `decode` would. On a few values this is much quicker."""
        if not self.table.keys() >= set(values.tolist()):
            self.decode(values, name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Encoding) and self.table == other.table


def plain_encoding(num_classes: int, void: int | None) -> Encoding:
    """Read each class as itself, and `void` as void."""
    codes = {label: label for label in range(num_classes)}
    if void is not None:
        codes.setdefault(void, num_classes)
    return Encoding(codes, describe_classes(num_classes, void))


def remapped(plain: Encoding, label_map: LabelMap, name: str, void_code: int) -> Encoding:
    """Put `label_map` in front of `plain`. Values that it does not list stay as they are."""
    codes = dict(plain.table)
    for old, new in label_map.items() if isinstance(label_map, Mapping) else enumerate(label_map):
        value = whole_number(old, f"a key of {name}", *LABEL_RANGE)
        if new is None:
            codes[value] = void_code
        elif (target := whole_number(new, f"a value of {name}", *LABEL_RANGE)) in plain.table:
            codes[value] = plain.table[target]
        else:
            raise InputError(f"{name} turns {old} into {new}, but {plain.allowed}")
    return Encoding(codes, f"{name} does not list that, and {plain.allowed}")


def _is_colour(value: int) -> bool:
    return value >> 24 == COLOUR >> 24


def _spell(value: int) -> str:
    return f"the colour {tuple((value - COLOUR).to_bytes(3))}" if _is_colour(value) else str(value)
