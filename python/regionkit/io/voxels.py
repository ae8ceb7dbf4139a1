"""From a volume file's bytes to its values."""

import gzip
import io
import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import deflate
import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError

GZIP_SIGNATURE = b"\x1f\x8b"
CUT_SHORT = "is cut short: it holds fewer voxels than its header declares"
_DEFLATE_BEST_RATIO = 1032
_CHUNK = 1 << 16
_MAX_ROUNDING = 1e-3  # by which a label that went through float arithmetic may be off


def gunzip(stream: bytes, size: int) -> bytearray:
    """Return the first `size` bytes of a gzip stream."""
    if size > _DEFLATE_BEST_RATIO * len(stream):  # allocate only what the stream could fill
        raise InputError(CUT_SHORT)
    # libdeflate reads one member of a size that is known. Parallel compressors write several.
    if size < 2**31 and size == int.from_bytes(stream[-4:], "little"):
        with suppress(deflate.DeflateError):
            if len(data := deflate.gzip_decompress(stream, size)) == size:
                return data
    return read_start(gzip.GzipFile(fileobj=io.BytesIO(stream)), size)


def read_start(file: io.BufferedIOBase, size: int) -> bytearray:
    """Return the first `size` bytes of a compressed file."""
    data = bytearray()
    while len(data) < size:
        if not (chunk := file.read(min(size - len(data), 16 * _CHUNK))):
            raise InputError(CUT_SHORT)
        data += chunk
    file.read(16 * _CHUNK)  # reaches the checksum
    return data


def as_voxels(
    data: bytearray | Array, dtype: np.dtype[Any], shape: Sequence[int], offset: int = 0
) -> Array:
    """View bytes as an array whose first axis is the fastest, in native byte order."""
    if len(data) < offset + math.prod(shape) * dtype.itemsize:
        raise InputError(CUT_SHORT)
    values = np.frombuffer(data, dtype, math.prod(shape), offset)
    if not dtype.isnative:
        values = values.byteswap(inplace=True).view(dtype.newbyteorder("="))
    return values.reshape(shape, order="F")


def smallest_type(lowest: int, highest: int) -> np.dtype[Any]:
    """Return the smallest integer type that holds both."""
    return np.min_scalar_type(highest if lowest >= 0 else min(lowest, -highest - 1))


def meant_values(stored: Array, slope: float = 1, intercept: float = 0) -> Array:
    """Return `stored * slope + intercept`: as small integers, if those are all whole numbers."""
    is_scaled = (slope, intercept) != (1, 0)
    if not is_scaled and stored.dtype.kind != "f":
        return stored
    # A writer that fits labels to an integer type's range stores each at the nearest step.
    slack = abs(slope) / 2 if stored.dtype.kind != "f" and abs(slope) < 0.5 else 0
    ends = [float(end) * slope + intercept for end in (stored.min(), stored.max())]
    if all(abs(end) < 2**53 for end in ends):
        whole = np.empty_like(stored, smallest_type(*sorted(map(round, ends))))
        source, target = stored.ravel("K"), whole.ravel("K")
        rounding = 1e-6 * (abs(intercept) + max(map(abs, ends)))  # of float32
        rounding = rounding if is_scaled else min(rounding, _MAX_ROUNDING)
        for start in range(0, source.size, _CHUNK):
            part = source[start : start + _CHUNK]
            part = part * np.float64(slope) + intercept if is_scaled else part
            target[start : start + _CHUNK] = nearest = np.rint(part)
            if (part != nearest).any() and (abs(part - nearest) > slack + rounding).any():
                break
        else:
            return whole
    return stored * np.float64(slope) + intercept if is_scaled else stored
