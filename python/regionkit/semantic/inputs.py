"""Checks on label arrays and on the classes that they may hold."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

import numpy as np

from regionkit._arrays import Array, ArrayLike, as_array, as_buffer, check_pair
from regionkit._checks import listing, whole_number
from regionkit._errors import InputError, InputTypeError
from regionkit.semantic.logits import best_class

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


def label_pairs(
    pred: ArrayLike, truth: ArrayLike, num_classes: int, class_axis: int | None
) -> list[tuple[Array, Array]]:
    """Return the `label_pair` of two arrays, or of each image in two lists, whose sizes may vary.

    With `class_axis`, `pred` holds logits along that axis.
    """
    pairs = []
    for one_pred, one_truth in _each_pair(pred, truth):
        if class_axis is not None:
            one_pred, one_truth = (
                best_class(one_pred, class_axis, num_classes),
                as_array(one_truth, "truth"),
            )
            if one_truth.ndim == one_pred.ndim + 1 and one_truth.shape[class_axis] == 1:
                one_truth = one_truth.squeeze(class_axis)
        pairs.append(label_pair(one_pred, one_truth))
    return pairs


def _each_pair(pred: ArrayLike, truth: ArrayLike) -> Iterable[tuple[ArrayLike, ArrayLike]]:
    if not (_is_list_of_images(pred) or _is_list_of_images(truth)):
        return ((pred, truth),)
    if np.isscalar(pred) or np.isscalar(truth):
        raise InputError("one of pred and truth is a list of images, but the other is one number")
    if len(pred) != len(truth):
        raise InputError(f"pred has {len(pred)} images but truth has {len(truth)}")
    return zip(pred, truth, strict=True)


def _is_list_of_images(value: ArrayLike) -> bool:
    if not (isinstance(value, (list, tuple)) and value):
        return False
    if isinstance(first := value[0], list | tuple):  # a row of one image, or a whole image
        return bool(first) and not np.isscalar(first[0])
    return not np.isscalar(first)


def label_pair(pred: ArrayLike, truth: ArrayLike) -> tuple[Array, Array]:
    """Return two label arrays of one shape, with their strides as they are."""
    pred, truth = _as_labels(pred, "pred"), _as_labels(truth, "truth")
    check_pair(pred, truth)
    return pred, truth


def label_buffer(labels: Array) -> Array:
    """Return labels as a buffer in which bools are still bools."""
    return as_buffer(labels).view(bool) if labels.dtype.kind == "b" else as_buffer(labels)


def _as_labels(value: ArrayLike, name: str) -> Array:
    labels = as_array(value, name)
    dtype = labels.dtype
    if dtype.kind == "f" and labels.size:  # NumPy makes floats of an empty list
        raise InputTypeError(
            f"{name} must hold integer labels, not {dtype.name} values"
            + ("; for logits, give class_axis" if name == "pred" else "")
        )
    return labels if dtype.isnative else as_buffer(labels)


def stray_error(pred: Array, truth: Array, num_classes: int, void: int | None) -> InputError:
    """Make the error that names the values which are neither a class nor void."""
    complaints = []
    for name, labels in ("pred", pred), ("truth", truth):
        outside = np.unique(labels[(labels < 0) | (labels >= num_classes)]).tolist()
        if strays := [int(value) for value in outside if value != void]:
            complaints.append(f"{name} holds {listing(strays)}")
    return InputError(f"{' and '.join(complaints)}, but {describe_classes(num_classes, void)}")


def describe_classes(num_classes: int, void: int | None) -> str:
    """Say which values are allowed."""
    void_text = "nothing is void" if void is None else f"void is {void}"
    return f"the classes are 0 to {num_classes - 1} and {void_text}"
