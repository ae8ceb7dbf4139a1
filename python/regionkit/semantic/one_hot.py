"""Masks with an axis of classes or of channels, which would pass for labels if nobody looked."""

import numpy as np

from regionkit._arrays import Array, ArrayLike
from regionkit._errors import InputError
from regionkit.semantic.logits import best_class

# Smaller arrays may be one-hot by chance. Two axes need more, since they are mostly one image.
MIN_VALUES, MIN_VALUES_IN_TWO_AXES = 12, 64
# An image that is larger than this both ways is not two to four pixels deep: those are channels.
MAX_THIN_SIDE = 16
SAMPLES_ALONG_AN_AXIS = 4


def has_plain_shape(labels: ArrayLike, num_classes: int) -> bool:
    """Tell at a glance that no axis of an array, or of any in a list, needs `refuse_extra_axis`."""
    if type(labels) is list:
        return all(has_plain_shape(image, num_classes) for image in labels)
    if type(labels) is not np.ndarray:
        return False
    shape = labels.shape
    return num_classes not in shape and (len(shape) < 3 or shape[-1] > 4)


def refuse_extra_axis(pred: Array, truth: Array, num_classes: int) -> None:
    """Refuse one-hot masks and colour channels, in two arrays of one shape."""
    shape = truth.shape
    if truth.size < (MIN_VALUES if truth.ndim > 2 else MIN_VALUES_IN_TWO_AXES) or truth.ndim < 2:
        return
    for name, labels in ("truth", truth), ("pred", pred):
        for axis in range(truth.ndim):
            if shape[axis] == num_classes and _looks_one_hot(labels, axis):
                raise InputError(
                    f"{name} of shape {shape} looks one-hot along axis {axis}: give "
                    f"class_axis={axis} (--class-axis {axis}). If it holds labels, flatten "
                    "both sides"
                )
        has_channels = truth.ndim > 2 and shape[-1] <= 4 and min(shape[-3:-1]) > MAX_THIN_SIDE
        if num_classes == 2 and has_channels and (labels != labels[..., :1]).any():
            raise InputError(
                f"{name} of shape {shape} seems to have channels, which differ: give the one that "
                "holds the mask. If it is a thin volume, move its last axis to the front"
            )


def is_one_hot(values: Array, axis: int) -> bool:
    """Tell whether each pixel has 1 or 255 for at most one class along `axis`, and else 0."""
    hot = values != 0
    is_binary = any(np.array_equal(hot, values == level) for level in (1, 255))
    return bool(is_binary and hot.sum(axis, np.uint16).max() <= 1)


def one_hot_labels(truth: Array, axis: int, void: int | None) -> Array:
    """Return the class of each pixel of a one-hot truth, and `void` where it has none."""
    if not truth.size or not is_one_hot(truth, axis):
        raise InputError(
            f"truth has the classes along axis {axis}, so it must be one-hot: a 1 for one class "
            "of each pixel, and 0 for the others"
        )
    hot = (truth != 0).view(np.uint8)
    labels = best_class(hot, axis, truth.shape[axis])
    if np.count_nonzero(hot) == labels.size:
        return labels
    if void is None:
        raise InputError(
            "truth is one-hot, but some pixels have no class. If they are void, give "
            "ignore_index=255 (--ignore-index 255); if they are background, add a channel for it"
        )
    return np.where(hot.any(axis), labels, np.int64(void))


def _looks_one_hot(labels: Array, axis: int) -> bool:
    planes = np.moveaxis(labels, axis, 0)
    # In (N, C, H, W) or (N, H, W, C), classes may overlap or leave gaps and still be no labels.
    is_batch = labels.ndim > 3 and axis in (1, labels.ndim - 1)
    if is_batch and len(planes) < min(planes.shape[2:]):
        return bool(labels.min() >= 0 and labels.max() == 1) or _is_partition(planes)
    steps = (slice(None, None, max(side // SAMPLES_ALONG_AN_AXIS, 1)) for side in planes.shape[1:])
    sample = planes[(slice(None), *steps)]
    return bool(np.count_nonzero(sample, 0).max() == 1) and _is_partition(planes)


def _is_partition(planes: Array) -> bool:
    """Most pixels have one class, and not all the same: two tiles may be empty and full."""
    if not is_one_hot(planes, 0):
        return False
    areas = [np.count_nonzero(plane) for plane in planes]
    return bool(max(areas) < sum(areas) and sum(areas) > 0.75 * planes[0].size)
