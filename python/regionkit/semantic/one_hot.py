"""Masks with an axis of classes or of channels, which would pass for labels if nobody looked."""

import numpy as np

from regionkit._arrays import Array
from regionkit._errors import InputError
from regionkit.semantic.logits import best_class

# Smaller arrays may be one-hot by chance. Two axes need more, since they are mostly one image.
MIN_VALUES, MIN_VALUES_IN_TWO_AXES = 12, 64
# An image that is larger than this both ways is not two to four pixels deep: those are channels.
MAX_THIN_SIDE = 16
SAMPLES_ALONG_AN_AXIS = 4


def refuse_extra_axis(pred: Array, truth: Array, num_classes: int) -> None:
    """Refuse one-hot masks and colour channels, in two arrays of one shape."""
    shape = truth.shape
    if truth.size < (MIN_VALUES if truth.ndim > 2 else MIN_VALUES_IN_TWO_AXES) or truth.ndim < 2:
        return
    has_channels = truth.ndim > 2 and shape[-1] <= 4 and min(shape[-3:-1]) > MAX_THIN_SIDE
    if not (has_channels or num_classes in shape):
        return
    for name, labels in ("truth", truth), ("pred", pred):
        for axis in range(truth.ndim):
            if shape[axis] == num_classes and _looks_one_hot(labels, axis):
                raise InputError(
                    f"{name} of shape {shape} looks one-hot along axis {axis}: give "
                    f"class_axis={axis} (--class-axis {axis}). If it holds labels, flatten "
                    "both sides"
                )
        if num_classes == 2 and has_channels and (labels != labels[..., :1]).any():
            raise InputError(
                f"{name} of shape {shape} seems to have channels, which differ: give the one that "
                "holds the mask. If it is a thin volume, move its last axis to the front"
            )


def is_one_hot(values: Array, axis: int) -> bool:
    """Tell whether each pixel has 1 or 255 for at most one class along `axis`, and else 0."""
    return _hot(values, axis) is not None


def one_hot_labels(truth: Array, axis: int, void: int | None) -> Array:
    """Return the class of each pixel of a one-hot truth, and `void` where it has none."""
    if not truth.size or (hot := _hot(truth, axis)) is None:
        raise InputError(
            f"truth has the classes along axis {axis}, so it must be one-hot: a 1 for one class "
            "of each pixel, and 0 for the others"
        )
    labels = best_class(hot.view(np.uint8), axis, truth.shape[axis])
    if np.count_nonzero(hot) == labels.size:
        return labels
    if void is None:
        raise InputError(
            "truth is one-hot, but some pixels have no class. If they are void, give "
            "ignore_index=255 (--ignore-index 255); if they are background, add a channel for it"
        )
    return np.where(hot.any(axis), labels, np.int64(void))


def _hot(values: Array, axis: int) -> Array | None:
    """Return where one-hot values are set, or None if they are not one-hot."""
    hot: Array = values != 0
    count = np.count_nonzero(hot)
    is_binary = any(np.count_nonzero(values == level) == count for level in (1, 255))
    return hot if is_binary and np.count_nonzero(hot.any(axis)) == count else None


def _looks_one_hot(labels: Array, axis: int) -> bool:
    planes = labels.swapaxes(0, axis)
    # In (N, C, H, W) or (N, H, W, C), classes may overlap or leave gaps and still be no labels.
    if labels.ndim > 3 and axis in (1, labels.ndim - 1):
        image_shape = labels.shape[2:] if axis == 1 else labels.shape[1:-1]
        if len(planes) < min(image_shape) and labels.min() >= 0 and labels.max() == 1:
            return True
    steps = [slice(None, None, side // SAMPLES_ALONG_AN_AXIS or 1) for side in planes.shape[1:]]
    sample = planes[:, *steps]
    if not 0.5 < np.count_nonzero(sample) / sample[0].size <= 1 or not is_one_hot(planes, 0):
        return False
    # Most pixels must have a class, and not all the same: two tiles may be empty and full.
    areas = [np.count_nonzero(plane) for plane in planes]
    return bool(max(areas) < sum(areas) and sum(areas) > 0.75 * planes[0].size)
