"""An axis of classes, as in logits and one-hot masks: reducing it to labels, and noticing it."""

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_array, as_buffer
from regionkit._base.checks import whole_number
from regionkit._base.errors import InputError
from regionkit._core import semantic as core
from regionkit.semantic import devices

# Smaller arrays may be one-hot by chance. Two axes need more, since they are mostly one image.
MIN_VALUES, MIN_VALUES_IN_TWO_AXES = 12, 64
# An image that is larger than this both ways is not two to four pixels deep: those are channels.
MAX_THIN_SIDE = 16
SAMPLES_ALONG_AN_AXIS = 4


def checked_axis(scores: ArrayLike, class_axis: int, num_classes: int) -> int:
    """Return `class_axis` counted from 0, if the scores have one for each class along it."""
    if scores.ndim == 0:
        raise InputError("pred is one number, so it has no class_axis")
    axis: int = whole_number(class_axis, "class_axis", -scores.ndim, scores.ndim - 1) % scores.ndim
    if (length := scores.shape[axis]) != num_classes:
        advice = ". For one channel, give threshold: 0.5 for probabilities, or 0 for logits"
        raise InputError(
            f"pred has {length} scores along axis {class_axis}, but there are {num_classes} "
            f"classes{advice if (length, num_classes) == (1, 2) else ''}"
        )
    return axis


def best_class(scores: ArrayLike, class_axis: int, num_classes: int) -> Array:
    """Return the position of the highest score along `class_axis`; the first of equals wins."""
    if devices.is_on_device(scores):
        return devices.best_class(scores, checked_axis(scores, class_axis, num_classes))
    scores = as_array(scores, "pred")
    axis = checked_axis(scores, class_axis, num_classes)
    is_wide = scores.dtype.kind in "biu" and scores.dtype != np.uint8
    if is_wide and 0 <= np.bitwise_or.reduce(scores, None) <= 255:
        scores = scores.astype(np.uint8)  # mostly one-hot
    if scores.dtype.char not in "Befd":  # uint8, and floats of up to 64 bits
        if np.isnan(scores.max(initial=0)):
            raise InputError("pred holds NaN")
        return np.asarray(scores.argmax(axis))
    if scores.flags.c_contiguous:
        return core.best_class(as_buffer(scores), axis)
    # Axes are taken as they lie in memory, so that a channels-last tensor needs no copy.
    order = sorted(range(scores.ndim), key=lambda at: -abs(scores.strides[at]))
    best = core.best_class(as_buffer(scores.transpose(order)), order.index(axis))
    order.remove(axis)
    return best.transpose([order.index(at) for at in sorted(order)])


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


def one_hot_labels(truth: Array, axis: int, void: int | None) -> Array:
    """Return the class of each pixel of a one-hot truth, and `void` where it has none."""
    if not truth.size or (hot := hot_entries(truth, axis)) is None:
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


def hot_entries(values: Array, axis: int) -> Array | None:
    """Return where values are set, if each pixel has 1 or 255 for at most one class, and else 0."""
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
    """Tell whether there are only 0 and 1, in planes that differ (unlike grey saved as RGB)."""
    is_binary = labels.max() == 1 and labels.min() == 0
    return bool(is_binary and (labels != labels.take([0], axis)).any())


def _is_partition(labels: Array, axis: int) -> bool:
    planes = labels.swapaxes(0, axis)
    strided = [slice(None, None, side // SAMPLES_ALONG_AN_AXIS or 1) for side in planes.shape[1:]]
    sample = planes[:, *strided]
    if not 0.5 < np.count_nonzero(sample) / sample[0].size <= 1 or hot_entries(planes, 0) is None:
        return False
    # Most pixels must have a class, and not all the same: two tiles may be empty and full.
    areas = [np.count_nonzero(plane) for plane in planes]
    return bool(max(areas) < sum(areas) and sum(areas) > 0.75 * planes[0].size)
