"""Columns of ids of any type, as small integers."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any, Self

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_array, as_buffer
from regionkit._base.errors import InputError, InputTypeError
from regionkit._core import tables as core

MISSING = -1
_NONE = np.array([None])


class Ids:
    """Row i holds `names[codes[i]]`, or nothing for code -1. Names are distinct and sorted."""

    def __init__(self, codes: Array, names: Array) -> None:
        self.codes, self.names = codes, names

    @classmethod
    def of(cls, column: ArrayLike, name: str) -> "Ids":
        """Encode a list, an array or a data-frame column. None, NaN and "" are missing."""
        if isinstance(column, Ids):
            return column
        if hasattr(column, "factorize"):  # pandas does this without making an object for each row
            codes, names = column.factorize()
            return cls.of(np.asarray(names), name).take(codes)
        if hasattr(column, "to_list"):  # polars: NumPy would widen its text, and spell out nulls
            column = column.to_list()
        if hasattr(column, "detach"):
            column = as_array(column, name)
        if hasattr(column, "mask"):  # a masked entry is a missing one
            column = column.tolist()
        if not isinstance(column, list | tuple):
            column = np.asarray(column)
            if column.ndim != 1:
                raise InputError(f"{name} must be one column of ids, not of shape {column.shape}")
            if column.dtype.kind in "biuSU":
                rows = as_buffer(column).view(np.uint8).reshape(len(column), column.itemsize)
                codes, firsts = core.number_rows(rows)
                return cls.sorting(codes, column[firsts])
            column = column.tolist()
        numbers: dict[Any, int] = defaultdict(count().__next__)
        try:
            codes = np.fromiter(map(numbers.__getitem__, column), np.int32, len(column))
            return cls.sorting(codes, np.fromiter(numbers, object, len(numbers)))
        except TypeError as error:
            raise InputTypeError(f"{name} must hold only text or only numbers: {error}") from error

    @classmethod
    def sorting(cls, codes: Array, names: Array) -> Self:
        """Make a column from codes into distinct `names` in any order."""
        if names.dtype.kind == "O":
            values = names.tolist()
            present: Iterable[int] = range(len(values))
            if set(map(type, values)) != {str} or "" in values:
                present = [at for at in present if not _is_missing(values[at])]
            order = np.array(sorted(present, key=values.__getitem__), np.intp)
            names = _narrowed(names[order])
        else:
            values, order = names, np.argsort(names, kind="stable")
            if names.dtype.kind in "SU":
                order = order[np.strings.str_len(names)[order] > 0]
            names = names[order]
        renumbered = np.full(len(values), MISSING, np.int32)
        renumbered[order] = np.arange(len(order))
        return cls(renumbered.take(codes), names)

    def __len__(self) -> int:
        return len(self.codes)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.asarray(self.values(), dtype)

    def take(self, rows: Array) -> "Ids":
        """Return these rows; row -1 is missing."""
        return Ids(np.append(self.codes, np.int32(MISSING)).take(rows), self.names)

    def renamed(self, spellings: Mapping[Any, Any]) -> "Ids":
        """Return this column with some of its names replaced."""
        names = [spellings.get(name, name) for name in self.names.tolist()]
        return Ids.of(names, "ids").take(self.codes)

    def values(self) -> Array:
        """Return the id in each row, or None."""
        if MISSING in self.codes:
            return np.concatenate([self.names, _NONE], dtype=object).take(self.codes)
        return self.names.take(self.codes)

    def complete(self, name: str) -> Self:
        """Return this column, if no row is missing."""
        if MISSING in self.codes:
            raise InputError(f"{name} has no id in row {self.codes.argmin()}")
        return self


def with_shared_names(columns: Sequence[Ids], name: str) -> list[Ids]:
    """Renumber columns so that one code means one id in all of them."""
    named = [column.names for column in columns if len(column.names)] or [columns[0].names]
    if all(np.array_equal(names, named[0]) for names in named[1:]):
        return [Ids(column.codes, named[0]) for column in columns]
    # NumPy would turn numbers into text to join them, and "007" is not 7.
    common = None if len({names.dtype.kind for names in named}) == 1 else object
    union = Ids.of(np.concatenate(named, dtype=common), name)
    ends = np.cumsum([len(column.names) for column in columns])
    return [
        Ids(part, union.names).take(column.codes)
        for column, part in zip(columns, np.split(union.codes, ends[:-1]), strict=True)
    ]


def concatenated(columns: Sequence[Ids]) -> Ids:
    """Put columns end to end."""
    shared = with_shared_names(columns, "ids")
    return Ids(np.concatenate([column.codes for column in shared]), shared[0].names)


def _is_missing(value: Any) -> bool:
    if isinstance(value, str | bytes):
        return not value
    same = value == value  # NaN says False, and pandas' NA says NA
    return value is None or not (same is True or same is np.True_)


def _narrowed(names: Array) -> Array:
    """Give numbers a numeric dtype. Text stays as objects, so one long id does not widen all."""
    if len(names) and isinstance(names[0], int | float | np.number):
        narrow = np.array(names.tolist())
        return narrow if narrow.tolist() == names.tolist() else names
    return names
