"""Checks on label arrays and on the classes that they may hold."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

import numpy as np

from regionkit._arrays import Array, ArrayLike, as_buffer, as_pair
from regionkit._checks import listing, whole_number
from regionkit._core import semantic as core

MOST_CLASSES = 10_000
LABEL_RANGE = (-(2**63), 2**63 - 1)

# The void value. "auto" is 255, unless there are so many classes that 255 is one of them.
IgnoreIndex: TypeAlias = int | Literal["auto"] | None


def classes_and_void(num_classes: object, ignore_index: IgnoreIndex) -> tuple[int, int | None]:
    """Return the number of classes and the void value, checked."""
    count = whole_number(num_classes, "num_classes", 1, MOST_CLASSES)
    if ignore_index == "auto":
        return count, 255 if count <= 255 else None
    if ignore_index is None:
        return count, None
    return count, whole_number(ignore_index, "ignore_index", *LABEL_RANGE)


def each_pair(pred: ArrayLike, truth: ArrayLike) -> Iterable[tuple[ArrayLike, ArrayLike]]:
    """Pair up two lists of images, whose sizes may vary; any other input is a single pair."""
    if type(pred) is type(truth) is np.ndarray or not any(map(_is_list_of_images, (pred, truth))):
        return ((pred, truth),)
    if np.isscalar(pred) or np.isscalar(truth):
        raise ValueError("one of pred and truth is a list of images, but the other is one number")
    if len(pred) != len(truth):
        raise ValueError(f"pred has {len(pred)} images but truth has {len(truth)}")
    return zip(pred, truth, strict=True)


def _is_list_of_images(value: ArrayLike) -> bool:
    if not (isinstance(value, list | tuple) and value):
        return False
    if isinstance(first := value[0], list | tuple):  # a row of one image, or a whole image
        return bool(first) and not np.isscalar(first[0])
    return not np.isscalar(first)


def label_pair(pred: ArrayLike, truth: ArrayLike, keep_axes: bool = False) -> tuple[Array, Array]:
    """Return two label arrays of one shape as buffers.

    Counting does not mind the order of the pixels, so unless `keep_axes` is set, the axes are put
    in the order in which they lie in memory. That saves copying transposed arrays.
    """
    if type(pred) is type(truth) is np.ndarray and core.are_ready(pred, truth):
        return pred, truth
    pred, truth = as_pair(pred, truth)
    if not (keep_axes or truth.flags.c_contiguous or pred.flags.c_contiguous):
        order = sorted(range(truth.ndim), key=lambda axis: -abs(truth.strides[axis]))
        pred, truth = pred.transpose(order), truth.transpose(order)
    return label_buffer(pred, "pred"), label_buffer(truth, "truth")


def label_buffer(labels: Array, name: str) -> Array:
    """Return integer or bool labels as a buffer."""
    kind = labels.dtype.kind
    if kind == "f":
        raise TypeError(
            f"{name} must hold integer labels, not {labels.dtype.name} values"
            + ("; for logits, give class_axis" if name == "pred" else "")
        )
    if labels.itemsize == 1 and 0 < labels.ndim <= 3 and labels.strides[-1] in (-1, 2, 3, 4):
        rows = labels.view(np.uint8)[(None,) * (3 - labels.ndim)]  # NumPy copies these bytewise
        return core.packed(rows).view(labels.dtype).reshape(labels.shape)
    return as_buffer(labels).view(bool) if kind == "b" else as_buffer(labels)


def stray_error(pred: Array, truth: Array, num_classes: int, void: int | None) -> ValueError:
    """Make the error that names the values which are neither a class nor void."""
    complaints = []
    for name, labels in ("pred", pred), ("truth", truth):
        outside = np.unique(labels[(labels < 0) | (labels >= num_classes)]).tolist()
        if strays := [int(value) for value in outside if value != void]:
            complaints.append(f"{name} holds {listing(strays)}")
    return ValueError(f"{' and '.join(complaints)}, but {describe_classes(num_classes, void)}")


def describe_classes(num_classes: int, void: int | None) -> str:
    """Say which values are allowed."""
    void_text = "nothing is void" if void is None else f"void is {void}"
    return f"the classes are 0 to {num_classes - 1} and {void_text}"
