"""Pickles of plain values and arrays: written for any NumPy, and read without running code."""

import math
import pickle
import re
import sys
from typing import Any, BinaryIO

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.io.files import decoding
from regionkit.io.limits import check_depth, check_expansion
from regionkit.io.text import check_characters
from regionkit.io.unpickler import BoundedUnpickler


def dump(value: object, file: BinaryIO) -> None:
    """Pickle `value` so that NumPy 1 can load it too."""
    writer = _Writer(file, protocol=4)
    writer.fast = True  # no memo: it would keep a copy of each array, and vary with shared strings
    writer.dump(value)


def load(file: BinaryIO) -> Any:
    """Unpickle dicts, lists, text, numbers and arrays of them. Any other object is an error."""
    with decoding():
        value = _Reader(file.read()).load()
        return _Resolver(file.tell()).resolve(value, 1)[0]


class _Writer(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        # An array's own pickle names `numpy._core`, which NumPy 1 lacks.
        if isinstance(value, np.ndarray):
            return np.ndarray, (value.shape, value.dtype.str, bytearray(value.tobytes()))
        return NotImplemented


# The file never reaches NumPy's own constructors, which can be made to take bytes for pointers.
# It calls these placeholders, which only record their arguments.


class _Dtype:
    def __init__(self, code: str, *_: object) -> None:
        self.order, self.code = "", code

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.order = state[1]


class _Array:
    def __init__(self, shape: Any, dtype: Any, data: Any, order: Any = "C") -> None:
        self.shape, self.dtype, self.data, self.order = shape, dtype, data, order

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        _, self.shape, self.dtype, is_fortran, self.data = state
        self.order = "F" if is_fortran else "C"

    def build(self) -> Array:
        dtype = self.dtype
        code = dtype.order + dtype.code if isinstance(dtype, _Dtype) else dtype
        if not re.fullmatch(r"[<>|=][biufU][0-9]+", code):
            raise InputError(f"holds an array of {code} values, which are not numbers or text")
        data = self.data.encode("latin1") if isinstance(self.data, str) else self.data
        return np.frombuffer(data, code).reshape(self.shape, order=self.order)


def _unchanged(value: object = b"", *_: object) -> object:
    return value


_PLACEHOLDERS: dict[str, Any] = {
    "numpy.dtype": _Dtype,
    "numpy.ndarray": _Array,
    "numpy.core.multiarray._reconstruct": lambda *_: _Array(0, "|u1", b""),
    "numpy.core.multiarray.scalar": lambda dtype, data: _Array((), dtype, data),
    "numpy.core.numeric._frombuffer": lambda data, dtype, *layout: _Array(
        layout[0], dtype, data, layout[1]
    ),
    "builtins.bytearray": _unchanged,
    "__builtin__.bytes": _unchanged,
    "_codecs.encode": _unchanged,  # how protocol 2 spells bytes
    "detectron2.structures.boxes.BoxMode": _unchanged,
}


class _Reader(BoundedUnpickler):
    def find_class(self, module: str, name: str) -> Any:
        key = f"{module}.{name}".replace("numpy._core", "numpy.core")
        if key not in _PLACEHOLDERS:
            raise InputError(f"asks to run {key!r}, but only plain values and arrays are read")
        return _PLACEHOLDERS[key]


class _Resolver:
    """Turns placeholders into arrays. A shared part is built once, but counts for each use."""

    def __init__(self, stored: int) -> None:
        self.stored, self.size = stored, 0
        self.seen: dict[int, tuple[Any, int, int]] = {}

    def resolve(self, value: Any, depth: int) -> tuple[Any, int]:
        """Resolve a value that is nested `depth` deep; also return how many levels it has."""
        if not isinstance(value, (_Array, list, tuple, dict, set)):
            self.size += sys.getsizeof(value)
            return value, 0
        if id(value) in self.seen:
            resolved, levels, size = self.seen[id(value)]
            self.size += size
            check_depth(depth + levels - 1)
        else:
            before = self.size
            resolved, levels = self._build(value, depth)
            self.seen[id(value)] = resolved, levels, self.size - before
        check_expansion(self.size, self.stored)
        return resolved, levels

    def _build(self, value: Any, depth: int) -> tuple[Any, int]:
        if isinstance(value, _Array):
            check_characters(array := value.build())
            self.size += array.nbytes or math.prod(filter(None, array.shape))  # empty rows count
            return array[()], 0
        check_depth(depth)
        self.size += sys.getsizeof(value)
        if isinstance(value, list) and {int, float}.issuperset(map(type, value)):  # for speed
            self.size += sum(map(sys.getsizeof, value))
            return value, 1
        parts = [*value.values(), *value] if isinstance(value, dict) else value
        items, deepest = [], 0
        for part in parts:
            item, levels = self.resolve(part, depth + 1)
            items.append(item)
            deepest = max(deepest, levels)
        resolved = dict(zip(value, items, strict=False)) if isinstance(value, dict) else items
        return resolved, deepest + 1
