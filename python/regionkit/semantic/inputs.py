"""Turning what a caller gives into pairs of label arrays."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

import numpy as np

from regionkit._base.alpha import split_alpha
from regionkit._base.arrays import Array, ArrayLike, as_array, as_buffer, check_pair
from regionkit._base.checks import whole_number
from regionkit._base.errors import InputError
from regionkit._core import semantic as core
from regionkit.semantic.devices import is_on_device, narrowed

MAX_CLASSES = 10_000
LABEL_RANGE = (-(2**63), 2**63 - 1)

# The void value. "auto" is 255, unless there are so many classes that 255 is one of them.
IgnoreIndex: TypeAlias = int | Literal["auto"] | None


def classes_and_void(num_classes: object, ignore_index: IgnoreIndex) -> tuple[int, int | None]:
    """Return the number of classes and the void value, checked."""
    if type(count := num_classes) is not int or not 0 < count <= MAX_CLASSES:
        count = whole_number(num_classes, "num_classes", 1, MAX_CLASSES)
    if ignore_index == "auto":
        return count, 255 if count <= 255 else None
    if ignore_index is None:
        return count, None
    return count, whole_number(ignore_index, "ignore_index", *LABEL_RANGE)


def each_pair(pred: ArrayLike, truth: ArrayLike) -> Iterable[tuple[ArrayLike, ArrayLike]]:
    """Return two arrays as one pair, or two lists of images, whose sizes may vary, as many."""
    if not (_is_list_of_images(pred) or _is_list_of_images(truth)):
        return ((pred, truth),)
    if np.isscalar(pred) or np.isscalar(truth):
        raise InputError("one of pred and truth is a list of images, but the other is one number")
    if len(pred) != len(truth):
        raise InputError(f"pred has {len(pred)} images but truth has {len(truth)}")
    return zip(pred, truth, strict=True)


def label_pair(pred: ArrayLike, truth: ArrayLike) -> tuple[Array, Array]:
    """Return two label arrays of one shape, with their strides as they are."""
    pred, truth = as_labels(pred, "pred"), as_labels(truth, "truth")
    if pred.shape != truth.shape:
        if pred.squeeze().shape == truth.squeeze().shape:  # one has a spare axis of length 1
            pred, truth = pred.squeeze(), truth.squeeze()
        elif pred.ndim != truth.ndim:
            raise InputError(
                f"pred has shape {pred.shape} but truth has shape {truth.shape}; for logits or "
                "one-hot masks, give class_axis"
            )
        elif pred.ndim > 1 and pred.shape[:-2] == truth.shape[:-2]:
            raise InputError(
                f"pred has shape {pred.shape} but truth has shape {truth.shape}; to bring it to "
                "the truth's size, give resize=True"
            )
    check_pair(pred, truth)
    return pred, truth


def as_labels(value: ArrayLike, name: str) -> Array:
    """Return one side as labels in native byte order. A grey Pillow image loses its bands."""
    labels = whole_labels(
        value, name, "; for logits, give class_axis or threshold" if name == "pred" else ""
    )
    if labels is not value and labels.ndim == 3 and hasattr(value, "getbands"):  # a Pillow image
        bands = split_alpha(labels)[0] if "A" in value.getbands() else labels
        if (bands != bands[..., :1]).any():
            raise InputError(f"{name} is in colour: give its labels, or score files with colors")
        labels = bands[..., 0]
    return labels if labels.dtype.isnative else as_buffer(labels)


def whole_labels(value: ArrayLike, name: str, advice: str = "") -> Array:
    """Return labels as an array, turning floats that are whole numbers into integers."""
    labels = as_array(narrowed(value) if is_on_device(value) else value, name)
    if labels.dtype.kind != "f":
        return labels
    if labels.flags.fnc:  # as nibabel gives them; this spares a transpose
        return whole_labels(labels.T, name, advice).T
    if labels.dtype.char in "fd" and (whole := core.whole_numbers(as_buffer(labels))) is not None:
        return whole
    with np.errstate(invalid="ignore"):
        whole = labels.astype(np.int64)
    if np.array_equal(whole, labels):
        return whole
    raise InputError(f"{name} must hold whole numbers, not {labels[whole != labels][0]}{advice}")


def label_buffer(labels: Array) -> Array:
    """Return labels as a buffer in which bools are still bools."""
    return as_buffer(labels).view(bool) if labels.dtype.kind == "b" else as_buffer(labels)


def _is_list_of_images(value: ArrayLike) -> bool:
    if not (isinstance(value, (list, tuple)) and value):
        return False
    if isinstance(first := value[0], list | tuple):  # a row of one image, or a whole image
        return bool(first) and not np.isscalar(first[0])
    return not np.isscalar(first)
