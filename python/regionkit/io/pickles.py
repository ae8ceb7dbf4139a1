"""Pickles of plain values and arrays: written for any NumPy, and read without running code."""

import pickle
import re
from typing import Any, BinaryIO

import numpy as np

from regionkit._arrays import Array
from regionkit._errors import InputError


def dump(value: object, file: BinaryIO) -> None:
    """Pickle `value` so that NumPy 1 can load it too."""
    writer = _Writer(file, protocol=4)
    writer.fast = True  # no memo: it would keep a copy of each array, and vary with shared strings
    writer.dump(value)


def load(file: BinaryIO) -> Any:
    """Unpickle dicts, lists, text, numbers and arrays of them. Any other object is an error."""
    try:
        return _settled(_Reader(file, encoding="latin1").load(), {})
    except (pickle.UnpicklingError, EOFError, MemoryError) as error:
        raise InputError(f"is not a pickle, or is damaged: {error}") from error


class _Writer(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        # An array's own pickle names `numpy._core`, which NumPy 1 lacks.
        if isinstance(value, np.ndarray):
            return np.ndarray, (value.shape, value.dtype.str, bytearray(value.tobytes()))
        return NotImplemented


# The file never reaches NumPy's own constructors, which can be made to take bytes for pointers.
# It calls these stand-ins, which only note their arguments.


class _Dtype:
    def __init__(self, code: str, *_: object) -> None:
        self.code = code

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.code = state[1] + self.code


class _Array:
    def __init__(self, shape: Any, dtype: Any, data: Any, order: Any = "C") -> None:
        self.shape, self.dtype, self.data, self.order = shape, dtype, data, order

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        _, self.shape, self.dtype, is_fortran, self.data = state
        self.order = "F" if is_fortran else "C"

    def build(self) -> Array:
        code = getattr(self.dtype, "code", self.dtype)
        if not re.fullmatch(r"[<>|=][biufU][0-9]+", code):
            raise InputError(f"holds an array of {code} values, which are not numbers or text")
        data = self.data.encode("latin1") if isinstance(self.data, str) else self.data
        return np.frombuffer(data, code).reshape(self.shape, order=self.order)


def _unchanged(value: object = b"", *_: object) -> object:
    return value


_STAND_INS: dict[str, Any] = {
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


class _Reader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        key = f"{module}.{name}".replace("numpy._core", "numpy.core")
        if key not in _STAND_INS:
            raise InputError(f"asks to run {key!r}, but only plain values and arrays are read")
        return _STAND_INS[key]


def _settled(value: Any, seen: dict[int, Any]) -> Any:
    """Replace the stand-ins by arrays. `seen` keeps shared parts from multiplying."""
    if id(value) not in seen:
        if isinstance(value, _Array):
            seen[id(value)] = value.build()[()]
        elif isinstance(value, dict):
            seen[id(value)] = {key: _settled(item, seen) for key, item in value.items()}
        elif isinstance(value, list | tuple):
            seen[id(value)] = [_settled(item, seen) for item in value]
    return seen.get(id(value), value)
