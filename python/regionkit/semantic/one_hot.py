"""Masks with an axis of classes or of channels, which would pass for labels if nobody looked."""

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.semantic.logits import best_class

# Smaller arrays may be one-hot by chance. Two axes need more, since they are mostly one image.
MIN_VALUES, MIN_VALUES_IN_TWO_AXES = 12, 64
# An image that is larger than this both ways is not two to four pixels deep: those are channels.
MAX_THIN_SIDE = 16
SAMPLES_ALONG_AN_AXIS = 4


def has_channels(shape: tuple[int, ...]) -> bool:
    """Tell whether the last axis is too short to be a side of an image."""
    return len(shape) > 2 and 1 < shape[-1] <= 4 and min(shape[-3:-1]) > MAX_THIN_SIDE


def refuse_extra_axis(pred: Array, truth: Array, num_classes: int) -> None:
    """Refuse one-hot masks and colour channels, in two arrays of one shape."""
    shape = truth.shape
    if truth.ndim < 2 or truth.size < (MIN_VALUES if truth.ndim > 2 else MIN_VALUES_IN_TWO_AXES):
        return
    short_axes = _short_axes(shape)
    for axis, length in enumerate(shape):
        if length != num_classes and axis not in short_axes:
            continue
        for name, labels in ("truth", truth), ("pred", pred):
            # Here classes may overlap, leave gaps or lack the background, and still be no labels.
            is_class_axis = axis in short_axes and num_classes - 1 <= length <= num_classes
            if (is_class_axis and _is_multi_hot(labels, axis)) or _is_partition(labels, axis):
                raise InputError(
                    f"{name} of shape {shape} looks one-hot along axis {axis}: give "
                    f"class_axis={axis} (--class-axis {axis}), with a channel for each of the "
                    f"{num_classes} classes. If it holds labels, flatten both sides"
                )
    if num_classes == 2 and has_channels(shape):
        for name, labels in ("truth", truth), ("pred", pred):
            if (labels != labels[..., :1]).any():
                raise InputError(
                    f"{name} of shape {shape} seems to have channels, which differ: give the one "
                    "that holds the mask. If it is a thin volume, move its last axis to the front"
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


def _short_axes(shape: tuple[int, ...]) -> list[int]:
    """Find a C that is shorter than the image's sides, in (N, C, H, W) or (..., H, W, C)."""
    axes = []
    if len(shape) > 3 and 1 < shape[1] < min(shape[2:]):
        axes.append(1)
    if len(shape) > 2 and 1 < shape[-1] < min(shape[-3:-1]) > MAX_THIN_SIDE:
        axes.append(len(shape) - 1)
    return axes


def _is_multi_hot(labels: Array, axis: int) -> bool:
    """Only 0 and 1, and not one mask several times, as grey in three channels is."""
    is_binary = labels.max() == 1 and labels.min() == 0
    return bool(is_binary and (labels != labels.take([0], axis)).any())


def _is_partition(labels: Array, axis: int) -> bool:
    planes = labels.swapaxes(0, axis)
    steps = [slice(None, None, side // SAMPLES_ALONG_AN_AXIS or 1) for side in planes.shape[1:]]
    sample = planes[:, *steps]
    if not 0.5 < np.count_nonzero(sample) / sample[0].size <= 1 or not is_one_hot(planes, 0):
        return False
    # Most pixels must have a class, and not all the same: two tiles may be empty and full.
    areas = [np.count_nonzero(plane) for plane in planes]
    return bool(max(areas) < sum(areas) and sum(areas) > 0.75 * planes[0].size)
