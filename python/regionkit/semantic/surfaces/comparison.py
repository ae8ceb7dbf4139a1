"""The call into the core of surface distances, which the drop-ins share."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_array
from regionkit._base.errors import InputError
from regionkit._core import surfaces as core
from regionkit.semantic.inputs import label_buffer
from regionkit.semantic.surfaces.regions import member_table

Convention: TypeAlias = Literal["monai", "medpy", "deepmind"]
CONVENTIONS: tuple[Convention, ...] = ("monai", "medpy", "deepmind")
# A voxel's size: one number, or one for each axis of the array. None is 1.
Spacing: TypeAlias = float | Sequence[float] | ArrayLike | None

SPACING_RANGE, MAX_SPACING_RATIO = (1e-12, 1e12), 1e9
# The core keeps 64 voxels of a row in a word, so shorter rows than this waste time and memory.
_SHORT_ROW = 24
_MASK_MEMBERS = member_table({0: 0, 1: 1}, [[1]])


class Directed(NamedTuple):
    """The distances from one side's surface to the other's."""

    weight: float  # the surface's number of points, or its area
    total: float  # of the distances, weighted
    within: float  # the weight within the tolerance
    largest: float
    percentiles: Sequence[float]

    @property
    def mean(self) -> float:
        """The average distance."""
        return self.total / self.weight


class Comparison(NamedTuple):
    """One region of a prediction and its truth. It has distances only if both sides have voxels."""

    pred_voxels: float
    true_voxels: float
    shared_voxels: float
    forward: Directed  # from the prediction to the truth
    backward: Directed

    @property
    def hd(self) -> float:
        """The Hausdorff distance."""
        return max(self.forward.largest, self.backward.largest)

    def percentile(self, which: int = 0) -> float:
        """Return the Hausdorff distance at the first or the second of the percentiles."""
        return max(self.forward.percentiles[which], self.backward.percentiles[which])

    @property
    def assd(self) -> float:
        """The average distance of both surfaces together."""
        return (self.forward.total + self.backward.total) / self._weight

    @property
    def nsd(self) -> float:
        """The share of both surfaces that is within the tolerance."""
        return (self.forward.within + self.backward.within) / self._weight

    @property
    def _weight(self) -> float:
        return self.forward.weight + self.backward.weight


def checked_spacing(spacing: Spacing, axes: int, name: str = "spacing") -> tuple[float, ...]:
    """Return a voxel's size along each of the axes."""
    if spacing is None:
        return (1.0,) * axes
    given = as_array(spacing, name)
    if given.shape not in ((), (axes,)):
        raise InputError(
            f"{name} must be one number, or one for each of the {axes} axes, not {given.tolist()}"
        )
    sizes = tuple(map(float, given.tolist())) if given.ndim else (float(given),) * axes
    low, high = SPACING_RANGE
    if not all(low <= size <= high for size in sizes):
        raise InputError(f"{name} must be from {low:g} to {high:g}, not {given.tolist()}")
    if max(sizes) > MAX_SPACING_RATIO * min(sizes):
        raise InputError(f"{name} differs more than {MAX_SPACING_RATIO:g} times: {given.tolist()}")
    return sizes


def float32_limit(tolerance: float) -> float:
    """Return the largest distance that is within `tolerance` when both are rounded to float32.

    MONAI compares so, and a step of 0.8 as a header stores it, 0.80000001, is then within 0.8.
    """
    rounded = np.float32(min(tolerance, 1e38))
    halfway = float(rounded) + float(np.spacing(rounded)) / 2
    return halfway if np.float32(halfway) == rounded else math.nextafter(halfway, 0)


def compare(
    pred: Array,
    truth: Array,
    members: tuple[Array, Array],
    spacing: Sequence[float],
    convention: Convention,
    tolerances: Sequence[float],
    percentiles: tuple[float, float],
    connectivity: int = 1,
) -> list[Comparison] | None:
    """Compare each region, given each side's `member_table`. Return None for an unknown value.

    The labels are integers or bools, of one shape with one to three axes.
    """
    order = _axis_order(truth)
    rows = core.compare(
        _with_dense_rows(pred.transpose(order)),
        _with_dense_rows(truth.transpose(order)),
        *members,
        [spacing[axis] for axis in order],
        tolerances,
        [percentile / 100 for percentile in percentiles],
        convention == "deepmind",
        connectivity,
        convention == "medpy",
    )
    if rows is None:
        return None
    return [
        Comparison._make(
            (
                *row[:3],
                Directed._make((*row[3:7], row[11:13])),
                Directed._make((*row[7:11], row[13:])),
            )
        )
        for row in rows.tolist()
    ]


def compare_masks(
    pred: Array,
    truth: Array,
    spacing: Sequence[float],
    convention: Convention,
    *,
    tolerance: float = 0,
    percentile: float = 100,
    connectivity: int = 1,
) -> Comparison:
    """Compare two arrays of bools."""
    members, percentiles = (_MASK_MEMBERS, _MASK_MEMBERS), (percentile, percentile)
    found = compare(
        pred, truth, members, spacing, convention, [tolerance], percentiles, connectivity
    )
    assert found is not None
    return found[0]


def _axis_order(labels: Array) -> list[int]:
    """Order the axes as they lie in memory, unless that gives very short rows."""
    shape, strides = labels.shape, labels.strides
    order = sorted(range(labels.ndim), key=lambda axis: (shape[axis] > 1, -abs(strides[axis])))
    return sorted(order, key=shape.__getitem__) if shape[order[-1]] < _SHORT_ROW else order


def _with_dense_rows(labels: Array) -> Array:
    is_dense = labels.strides[-1] == labels.itemsize
    return (
        labels
        if is_dense and labels.flags.aligned and labels.dtype.isnative
        else label_buffer(labels)
    )
