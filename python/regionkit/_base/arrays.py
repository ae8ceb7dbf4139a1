"""The one place where a caller's array becomes a buffer that the cores can read."""

from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from regionkit._base.errors import InputError, InputTypeError
from regionkit._core.arrays import packed

Array: TypeAlias = NDArray[Any]
# An array, a nested list, a Pillow image, a data-frame column, or a tensor on any device.
ArrayLike: TypeAlias = Any


def as_array(value: ArrayLike, name: str) -> Array:
    """Return `value` as a NumPy array of bools, integers or floats, without a copy if possible.

    Strides, alignment and byte order stay as they are; `as_buffer` settles those.
    """
    array = value if type(value) is np.ndarray else _to_numpy(value, name)
    if array.dtype.kind not in "biuf":
        found = "text" if array.dtype.kind in "SU" else f"{array.dtype.name} values"
        raise InputTypeError(f"{name} must hold real numbers, not {found}")
    return array


def as_buffer(array: Array) -> Array:
    """Return `array` C-contiguous, aligned and in native byte order; bools become bytes.

    A true byte may be any non-zero value (Pillow's is 255), so cores test `!= 0`.
    """
    flags, dtype = array.flags, array.dtype
    if not (flags.c_contiguous and flags.aligned and dtype.isnative):
        is_plain = dtype.isnative and dtype.kind in "biuf" and dtype.itemsize <= 8
        array = packed(array) if is_plain else array.astype(dtype.newbyteorder("="), order="C")
    return array.view(np.uint8) if dtype.kind == "b" else array


def check_pair(pred: Array, truth: Array) -> None:
    """Refuse a prediction and its truth unless they have one shape that is not empty."""
    if pred.shape != truth.shape:
        raise InputError(f"pred has shape {pred.shape} but truth has shape {truth.shape}")
    if truth.size == 0:
        raise InputError(f"pred and truth are empty: their shape is {truth.shape}")


def _to_numpy(value: ArrayLike, name: str) -> Array:
    if np.ma.is_masked(value):
        raise InputTypeError(f"{name} has masked entries: replace them first, with .filled()")
    try:
        if hasattr(value, "requires_grad"):  # torch: maybe in a graph, on a device, or bfloat16
            is_narrow = value.is_floating_point() and value.element_size() < 4
            return np.asarray((value.float() if is_narrow else value).numpy(force=True))
        array = _from_tensor(value) if hasattr(value, "__dlpack__") else np.asarray(value)
    except (TypeError, ValueError, RuntimeError, BufferError) as error:
        raise InputTypeError(f"{name} cannot be read as an array: {error}") from error
    is_bfloat16 = array.dtype.kind == "V" and array.dtype.name == "bfloat16"  # as JAX gives it
    return array.astype(np.float32) if is_bfloat16 else array


def _from_tensor(tensor: ArrayLike) -> Array:
    """Let a tensor convert itself if it will: DLPack cannot carry a sharded one."""
    if hasattr(tensor, "__array__"):
        with suppress(TypeError):  # CuPy has the method only to refuse
            return np.asarray(tensor)
    return np.from_dlpack(tensor, device="cpu")
