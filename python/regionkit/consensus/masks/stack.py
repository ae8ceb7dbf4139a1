"""From people's masks to the bytes that the cores read, and back."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_array, as_buffer
from regionkit._base.errors import InputError, InputTypeError
from regionkit._core import masks as core
from regionkit.consensus.masks.channels import refuse_channels

MAX_PEOPLE = 65_535
MAX_LABELS = 256
NO_CODE = -1
_THRESHOLD = "For grey levels or scores, give `mask > level` (--threshold LEVEL)"


class Stack(NamedTuple):
    """Each person's labels as one byte a pixel, called codes. Codes rise as their labels do."""

    codes: list[Array]
    dtype: np.dtype[Any]
    labels: Array | None  # of each code, or None if the codes are the labels
    is_transposed: bool

    def code_of(self, label: int | None) -> int:
        """Return a label's code, or one that no pixel has."""
        known = range(MAX_LABELS) if self.labels is None else self.labels.tolist()
        return known.index(label) if label is not None and label in known else NO_CODE

    def labels_of(self, codes: Array) -> Array:
        """Return labels of the masks' own type."""
        if self.labels is not None:
            return self.labels.take(codes)
        return codes.view(self.dtype) if self.dtype.itemsize == 1 else codes.astype(self.dtype)

    def upright(self, values: Array) -> Array:
        """Return a map like the codes with its axes in the masks' order."""
        return values.T if self.is_transposed else values


def named_masks(masks: ArrayLike) -> tuple[tuple[str, ...], list[Array]]:
    """Return the people's names, and their masks, which have one shape."""
    if hasattr(masks, "shape"):
        if (whole := as_array(masks, "masks")).ndim < 2:
            raise InputError(f"masks must have shape (people, ...), not {whole.shape}")
        masks = whole
    elif isinstance(masks, str | bytes) or not isinstance(masks, Iterable):
        raise InputTypeError(
            f"masks must be an array, a list or a dict, not {type(masks).__name__}. For folders, "
            "use merge_masks"
        )
    by_name = masks if isinstance(masks, Mapping) else dict(enumerate(masks))
    if not 0 < len(by_name) <= MAX_PEOPLE:
        raise InputError(f"masks must have 1 to {MAX_PEOPLE:,} people, not {len(by_name):,}")
    arrays = [as_array(mask, f"masks[{name!r}]") for name, mask in by_name.items()]
    shape = arrays[0].shape
    if not (shape and arrays[0].size):
        raise InputError(f"each of masks must be an array with pixels, not of shape {shape}")
    for name, array in zip(by_name, arrays, strict=True):
        if array.shape != shape:
            raise InputError(f"masks[{name!r}] has shape {array.shape}, but the first has {shape}")
    refuse_channels(arrays)
    return tuple(map(str, by_name)), arrays


def stacked(masks: Sequence[Array]) -> Stack:
    """Code masks of one shape. Bytes are not copied, in C's order of axes or in Fortran's."""
    is_transposed = abs(masks[0].strides[0]) < abs(masks[0].strides[-1])
    masks = [mask.T for mask in masks] if is_transposed else masks
    dtype = np.result_type(*{mask.dtype for mask in masks})
    if dtype.kind == "b":
        return Stack([*map(as_buffer, masks)], dtype, None, is_transposed)
    codes = []
    for mask in masks:
        if (narrow := _as_bytes(mask)) is None:
            return _ranked(masks, dtype, is_transposed)
        codes.append(narrow)
    return Stack(codes, dtype, None, is_transposed)


def _as_bytes(mask: Array) -> Array | None:
    """Return None if a byte cannot hold every label."""
    if mask.dtype == np.uint8:
        return as_buffer(mask)
    if mask.dtype.kind == "b":
        return as_buffer(as_buffer(mask) != 0)
    if mask.dtype == np.int8:
        return as_buffer(mask).view(np.uint8) if mask.min() >= 0 else None
    if mask.dtype.kind == "f" and mask.itemsize not in (4, 8):
        mask = mask.astype(np.float64)
    narrow = np.empty(mask.shape, np.uint8)
    return narrow if core.narrow(as_buffer(mask), narrow) else None


def _ranked(masks: Sequence[Array], dtype: np.dtype[Any], is_transposed: bool) -> Stack:
    """Number the labels that occur. Only the first pixel of each run is looked up."""
    runs, labels = [], np.empty(0, dtype)
    for mask in masks:
        flat = mask.ravel()
        starts = np.flatnonzero(np.concatenate([[True], flat[1:] != flat[:-1]]))
        runs.append((flat[starts], np.diff(starts, append=flat.size)))
        labels = np.union1d(labels, runs[-1][0])
        if dtype.kind == "f" and not (np.isfinite(labels) & (labels == np.rint(labels))).all():
            raise InputError(f"masks hold fractions or NaN, but labels are whole. {_THRESHOLD}")
        if len(labels) > MAX_LABELS:
            raise InputError(f"masks hold more than {MAX_LABELS} labels in one image. {_THRESHOLD}")
    codes = [
        labels.searchsorted(values).astype(np.uint8).repeat(lengths).reshape(masks[0].shape)
        for values, lengths in runs
    ]
    return Stack(codes, dtype, labels, is_transposed)
