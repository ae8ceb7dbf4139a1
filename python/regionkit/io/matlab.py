"""MATLAB's .mat files, of versions 5 to 7. SciPy trusts what they declare, so that is checked."""

import io
import math
import os
import struct
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path
from types import ModuleType

import deflate
import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit._base.lazy import needs_extra
from regionkit.io.child import call_in_child
from regionkit.io.files import PathLike, decoding
from regionkit.io.limits import check_depth, check_expansion, check_parts

# The header ends in the version and the byte order.
HEADER_BYTES, BYTE_ORDERS = 128, {b"\0\1IM": "<", b"\1\0MI": ">"}
HEAD_BYTES = 1024  # the start of a variable, which holds its length and name
COMPRESSED = 15  # a type of element
CELL, TEXT, NUMBERS = 1, 4, range(6, 16)  # classes of array
IS_COMPLEX = 0x800
# The types of element that hold numbers.
DTYPES = {
    1: "i1",
    2: "u1",
    3: "i2",
    4: "u2",
    5: "i4",
    6: "u4",
    7: "f4",
    9: "f8",
    12: "i8",
    13: "u8",
}


def read_variables(path: PathLike, names: Collection[str]) -> dict[str, Array]:
    """Read those of the named variables that the file has: numbers, text, and cells of them."""
    return call_in_child(_load, os.fspath(path), names)


def read_matrix(path: PathLike, name: str) -> Array:
    """Read one matrix of numbers. This needs neither SciPy nor a process, so it suits a folder."""
    with decoding():
        return _Scan(Path(path).read_bytes()).matrix(name)


def scipy_matlab() -> ModuleType:
    """Import `scipy.io.matlab`."""
    with needs_extra("matlab", "a .mat file"):
        from scipy.io import matlab
    return matlab  # type: ignore[no-any-return]


def _load(path: str, names: Collection[str]) -> dict[str, Array]:
    with decoding():
        inflated = _Scan(Path(path).read_bytes()).extract(names)
    matlab = scipy_matlab()
    with decoding():
        return dict(matlab.loadmat(io.BytesIO(inflated)))


class _Scan:
    """Walks a file's elements in the way that SciPy will, and holds them to the limits."""

    def __init__(self, content: bytes) -> None:
        if (order := BYTE_ORDERS.get(content[HEADER_BYTES - 4 : HEADER_BYTES])) is None:
            raise InputError("is not a MATLAB file of version 5 to 7: save it with -v7")
        self.content, self.order = memoryview(content), order
        self.pair = struct.Struct(f"{order}II").unpack_from
        self.size = self.cells = self.entries = 0

    def extract(self, names: Collection[str]) -> bytes:
        """Return an uncompressed file of only these variables."""
        chosen = [(body, size) for name, body, size in self._variables() if name in names]
        self.size = sum(size or len(body) for body, size in chosen)
        check_expansion(self.size, len(self.content))
        variables = [
            memoryview(deflate.zlib_decompress(body[8:], size)) if size else body
            for body, size in chosen
        ]
        for variable in variables:
            if self._skip_array(variable, 0, 1) != len(variable):
                raise InputError("is damaged: a variable's parts do not add up to its length")
        return b"".join([self.content[:HEADER_BYTES], *variables])

    def matrix(self, name: str) -> Array:
        """Return a variable's numbers, in the type that they are stored in."""
        array = memoryview(self.extract([name]))[HEADER_BYTES:]
        if not array or self.pair(array, 16)[0] & 0xFF not in NUMBERS:
            raise InputError(f"has no matrix called {name}")
        packed, at = self._element(array, 24)
        _, at = self._element(array, at)  # the name
        dtype = self.order + DTYPES[self.pair(array, at)[0] & 0xFFFF]
        numbers = np.frombuffer(self._element(array, at)[0], dtype)
        return numbers.reshape(np.frombuffer(packed, f"{self.order}u4"), order="F")

    def _variables(self) -> Iterator[tuple[str, memoryview, int | None]]:
        """Yield each variable's name, its bytes and, if they are compressed, their full size."""
        start = HEADER_BYTES
        while start < len(self.content):
            kind, length = self.pair(self.content, start)
            body = self.content[start : start + 8 + length]
            if (start := start + 8 + length) > len(self.content):
                raise InputError("is cut short")
            if kind == COMPRESSED:
                head = memoryview(zlib.decompressobj().decompress(body[8:HEAD_BYTES], HEAD_BYTES))
                yield self._name(head), body, 8 + self.pair(head)[1]
            else:
                yield self._name(body), body, None

    def _name(self, array: memoryview) -> str:
        _, at = self._element(array, 24)
        return bytes(self._element(array, at)[0]).decode("latin1")

    def _element(self, data: memoryview, at: int) -> tuple[memoryview, int]:
        """Return the content of the element that starts `at`, and where the next one starts."""
        kind, length = self.pair(data, at)
        if short := kind >> 16:  # up to four bytes fit in the tag
            return data[at + 4 : at + 4 + short], at + 8
        return data[at + 8 : at + 8 + length], at + 8 + length + -length % 8

    def _skip_array(self, data: memoryview, at: int, depth: int) -> int:
        """Check the array that starts `at`, and return where it ends."""
        check_depth(depth)
        if not self.pair(data, at)[1]:
            return at + 8
        flags, _ = self.pair(data, at + 16)
        packed, at = self._element(data, at + 24)
        _, at = self._element(data, at)  # the name
        shape = struct.unpack(f"{self.order}{min(len(packed) // 4, 32)}I", packed)
        # SciPy fills in what a shape declares and the file lacks.
        self.entries += math.prod(filter(None, shape))
        check_expansion(8 * self.entries, len(self.content))
        if (kind := flags & 0xFF) == CELL:
            self.cells += math.prod(shape)
            check_parts(self.cells, self.size, len(self.content))
            for _ in range(math.prod(shape)):
                at = self._skip_array(data, at, depth + 1)
            return at
        if flags & IS_COMPLEX or not (kind == TEXT or kind in NUMBERS):
            raise InputError("holds an array that is not real numbers, text or cells")
        return self._element(data, at)[1]
