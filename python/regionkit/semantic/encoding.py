"""How the values in a mask stand for classes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NoReturn, TypeAlias

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.checks import listing, whole_number
from regionkit._base.errors import InputError
from regionkit.semantic.cells import Side
from regionkit.semantic.inputs import LABEL_RANGE

# From a stored value to a class, or to None for void. A sequence maps its positions.
LabelMap: TypeAlias = Mapping[int, int | None] | Sequence[int | None]

# A colour is the value COLOUR + 0xRRGGBB, which keeps it apart from plain labels.
COLOUR = 1 << 40
INVALID = -1
# What PyTorch, and signed and 16-bit files, commonly use for void.
USUAL_VOIDS = (-100, -1, 255, 65535)


@dataclass
class Encoding:
    """One simultaneous look-up from values to codes: a class, or `num_classes` for void."""

    table: dict[int, int]
    num_classes: int
    allowed: str  # completes "... holds 7, but"
    has_default_void: bool = False  # 255 is void, but only by default
    is_plain: bool = False  # each class is stored as itself

    def __post_init__(self) -> None:
        self._values = np.array(values := sorted(self.table), np.int64)
        self._codes = np.array([self.table[value] for value in values], np.int64)
        self._of_bytes = self._search(np.arange(256))

    def look_up(self, values: Array) -> Array:
        """Return each value's code, or `INVALID`."""
        are_bytes = values.dtype == np.int64 and not np.bitwise_or.reduce(values, None) >> 8
        return self._of_bytes[values] if are_bytes else self._search(values)

    def _search(self, values: Array) -> Array:
        at = self._values[:-1].searchsorted(values)
        return np.where(self._values[at] == values, self._codes[at], INVALID)

    def decode(self, values: Array, side: Side, name: str = "") -> Array:
        """Return each value's code; an invalid label is an error, which calls the side `name`."""
        codes = self.look_up(values)
        if codes.min() == INVALID:
            raise self._invalid_error(
                np.unique(values[codes == INVALID]).tolist(), side, name or side
            )
        return codes

    def check(self, values: Array, side: Side, name: str = "") -> None:
        """Raise as `decode` would. On a few values this is much quicker."""
        if not self.table.keys() >= set(values.tolist()):
            self.decode(values, side, name)

    def refuse(self, pred: Array, truth: Array) -> NoReturn:
        """Raise the error for two arrays in which a core met an invalid label."""
        sides: dict[Side, Array] = {"pred": pred, "truth": truth}
        for side, labels in sides.items():
            if invalid := [int(v) for v in np.unique(labels).tolist() if v not in self.table]:
                raise self._invalid_error(invalid, side, side)
        raise AssertionError("the core refused valid labels")

    def extended(self, codes: dict[int, int], allowed: str = "") -> "Encoding":
        """Return this encoding with more values."""
        allowed = allowed or self.allowed
        return Encoding(self.table | codes, self.num_classes, allowed, self.has_default_void)

    def _invalid_error(self, invalid: list[int], side: Side, name: str) -> InputError:
        if _is_colour(invalid[-1]) and not _is_colour(int(self._values[-1])):
            return InputError(
                f"{name} holds {_spell(invalid[-1])}: to read colours, give --colors (colors); "
                "for one-hot bands, give --class-axis (class_axis)"
            )
        sentences = [f"{name} holds {listing([*map(_spell, invalid)])}, but {self.allowed}"]
        void = next((v for v in invalid if v in USUAL_VOIDS or len(invalid) == 1), None)
        if void is not None and not _is_colour(void):
            if self.num_classes == 2 and void > 2:
                as_map = f"{side}_map={{{void}: 1}} (--{side}-map {void}:1)"
                sentences.append(f"If {void} is class 1, give {as_map}, or `mask > 0`")
            sentences.append(f"If {void} is void, give ignore_index={void} (--ignore-index {void})")
        if invalid == [self.num_classes]:
            shift = "shift it by one with a label map"
            if side == "truth":
                shift = "give reduce_zero_label=True (--reduce-zero-label)"
            sentences.append(f"If it counts the classes from 1, {shift}")
        elif self.num_classes == 2 and any(2 < value < 65535 for value in invalid):
            sentences.append(
                "For soft edges, give files --threshold 0.5 (threshold), and arrays as `mask > 127`"
            )
        return InputError(". ".join(sentences))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Encoding) and self.table == other.table


def plain_encoding(num_classes: int, void: int | None, is_default: bool = False) -> Encoding:
    """Read each class as itself, and `void` as void."""
    codes = {label: label for label in range(num_classes)}
    if void is not None:
        codes.setdefault(void, num_classes)
    void_text = "nothing is void" if void is None else f"void is {void}"
    allowed = f"the classes are 0 to {num_classes - 1} and {void_text}"
    return Encoding(codes, num_classes, allowed, is_default and void is not None, is_plain=True)


def remapped(plain: Encoding, label_map: LabelMap, name: str) -> Encoding:
    """Put `label_map` in front of `plain`. Values that it does not list stay as they are."""
    codes: dict[int, int] = {}
    for old, new in label_map.items() if isinstance(label_map, Mapping) else enumerate(label_map):
        value = whole_number(old, f"a key of {name}", *LABEL_RANGE)
        if new is None:
            codes[value] = plain.num_classes
        elif (target := whole_number(new, f"a value of {name}", *LABEL_RANGE)) in plain.table:
            codes[value] = plain.table[target]
        else:
            raise InputError(f"{name} turns {old} into {new}, but {plain.allowed}")
    allowed = f"{name} does not list that, and {plain.allowed}"
    has_default_void = plain.has_default_void and 255 not in codes
    return Encoding(plain.table | codes, plain.num_classes, allowed, has_default_void)


def _is_colour(value: int) -> bool:
    return value >> 24 == COLOUR >> 24


def _spell(value: int) -> str:
    return f"the colour {tuple((value - COLOUR).to_bytes(3))}" if _is_colour(value) else str(value)
