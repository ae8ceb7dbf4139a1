"""A prediction at the size of its truth: scores bilinearly, and labels by nearest neighbour."""

from functools import lru_cache

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_array
from regionkit._base.errors import InputError
from regionkit._core import semantic as core
from regionkit.semantic import devices

Shape = tuple[int, ...]


def upsampled_best_class(scores: ArrayLike, axis: int, shape: Shape, align_corners: bool) -> Array:
    """Return labels of `shape`: the best along `axis`, once the scores have that shape's sides."""
    classes, size = scores.shape[axis], shape[-2:]
    others = tuple(length for at, length in enumerate(scores.shape) if at != axis)
    _check_sides(others, shape)
    if devices.is_on_device(scores):
        images = scores.movedim(axis, -3).reshape(-1, classes, *others[-2:])
        return devices.upsampled_best_class(images, size, align_corners).reshape(shape)
    with np.errstate(over="ignore"):
        images = np.moveaxis(as_array(scores, "pred").astype(np.float32, copy=False), axis, -3)
    labels = np.empty((*others[:-2], *size), np.uint8 if classes <= 256 else np.uint16)
    for image in np.ndindex(others[:-2]):
        core.upsampled_best_class(images[image], bool(align_corners), labels[image])
    return labels.reshape(shape)


def upsampled_above(levels: ArrayLike, limit: float, shape: Shape, align_corners: bool) -> Array:
    """Return where levels are above `limit`, once they have the sides of `shape`."""
    # That is where they beat a class whose score is the limit everywhere.
    if devices.is_on_device(levels):
        scores = levels.new_zeros((2, *levels.shape)).float()
        scores[1] = levels.float() - limit
    else:
        scores = np.zeros((2, *levels.shape), np.float32)
        np.subtract(levels, limit, out=scores[1], dtype=np.result_type(levels, np.float32))
    return upsampled_best_class(scores, 0, shape, align_corners).view(bool)


def nearest_in_sides(labels: Array, shape: Shape) -> Array:
    """Resize only the last two axes of labels, as those before them may be a batch."""
    _check_sides(labels.shape, shape)
    return nearest(labels, (*labels.shape[:-2], *shape[-2:]))


def nearest(labels: Array, shape: Shape) -> Array:
    """Resize every axis of labels, as Pillow's nearest neighbour does."""
    for axis in reversed(range(len(shape))):
        if labels.shape[axis] != shape[axis]:
            labels = labels.take(_nearest_places(labels.shape[axis], shape[axis]), axis)
    return labels


@lru_cache(maxsize=256)
def _nearest_places(size: int, new_size: int) -> Array:
    # Pillow adds up its steps, and the rounding decides where a pixel's centre lies on an edge.
    steps = np.full(new_size, size / new_size)
    steps[0] /= 2
    return steps.cumsum().astype(np.intp)


def _check_sides(small: Shape, shape: Shape) -> None:
    batches = [[length for length in side[:-2] if length != 1] for side in (small, shape)]
    if min(len(small), len(shape)) < 2 or batches[0] != batches[1] or 0 in (*small, *shape):
        raise InputError(
            f"pred gives labels of shape {small} but truth has shape {shape}; resize changes "
            "only their last two axes"
        )
