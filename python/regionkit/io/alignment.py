"""Laying one volume over another by their headers."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.io.geometry import SPACING_TOLERANCE, Geometry, spelt

# How far, in voxels, two grids may be apart and still be one. Headers round their numbers, and a
# qform's rotation is so coarse that it can move a far corner by a tenth of a voxel.
MAX_OFFSET = 0.2
REVERSE_AXES = "To reverse its axes, give --ignore-geometry (ignore_geometry=True)"
_OVERRIDE = "If the voxels do correspond as stored, give --ignore-geometry (ignore_geometry=True)"


def align(
    values: Array,
    own: Geometry | None,
    other: Geometry | None,
    ignore_geometry: bool = False,
    other_name: str = "the truth",
) -> Array:
    """Return a view of `values`, whose grid is `own`, with its axes as in the grid `other`.

    Only flips and another order of the axes are undone. Any other difference is refused, or with
    `ignore_geometry` the voxels are taken as stored, as they are if a file does not say how it
    lies. So overriding one file's bad header does not leave another file flipped.
    """
    try:
        _refuse_unknown_order(own, other, other_name)
        return _by_headers(values, own, other, other_name) if own and other else values
    except InputError:
        if ignore_geometry:
            return values
        raise


def _refuse_unknown_order(own: Geometry | None, other: Geometry | None, other_name: str) -> None:
    """NIfTI and NRRD start with x. Pictures end with it, and so do SimpleITK's arrays."""
    x_first = [grid for grid in (own, other) if grid and grid.format != "TIFF"]
    if len(x_first) == 1 and x_first[0].shape == x_first[0].shape[::-1]:
        raise InputError(
            f"may list its axes in the opposite order to {other_name}, as only one of them is "
            f"{x_first[0].format}, and both orders fit. {_OVERRIDE}"
        )


def _by_headers(values: Array, own: Geometry, other: Geometry, other_name: str) -> Array:
    if own.affine is not None and other.affine is not None and len(own.shape) == len(other.shape):
        to_other = np.linalg.solve(other.affine, own.affine)
        return _by_affines(values, own, other, to_other, other_name)
    if own.shape == other.shape and own.spacing and other.spacing:
        _check_spacing(own.spacing, other.spacing, other_name)
    return values


def in_fitting_order(labels: Array, shape: tuple[int, ...], ignore_geometry: bool) -> Array:
    """With `ignore_geometry`, reverse the order of the axes if only that gives `shape`."""
    return labels.T if ignore_geometry and labels.shape != shape == labels.T.shape else labels


def _by_affines(
    values: Array, own: Geometry, other: Geometry, to_other: Array, other_name: str
) -> Array:
    """`to_other` turns a voxel's index into its index in the other grid."""
    count = len(own.shape)
    turn = to_other[:count, :count]
    order = np.abs(turn).argmax(axis=1).tolist()
    if len(set(order)) < count:
        raise InputError(f"is rotated against {other_name}. {_OVERRIDE}")
    flipped = [axis for axis in range(count) if turn[axis, order[axis]] < 0]
    if (shape := tuple(own.shape[axis] for axis in order)) != other.shape:
        if own.shape == other.shape:
            raise InputError(f"has its axes in other directions than {other_name}. {_OVERRIDE}")
        raise InputError(
            f"has {spelt(shape)} voxels, but {other_name} has {spelt(other.shape)}: resample it "
            "to that grid"
        )

    corners = np.array(list(product(*((0, length - 1) for length in own.shape))))
    expected = np.zeros((len(corners), 3))
    expected[:, :count] = corners[:, order]
    expected[:, flipped] = np.array(shape)[flipped] - 1 - expected[:, flipped]
    offsets = corners @ to_other[:3, :count].T + to_other[:3, 3] - expected
    # A picture has no depth to be off in: one format may state its place there, and another not.
    if (offset := np.abs(offsets[:, :count]).max()) <= MAX_OFFSET:
        return np.flip(values.transpose(*order, *range(count, values.ndim)), flipped)
    if own.spacing and other.spacing:
        _check_spacing([own.spacing[axis] for axis in order], other.spacing, other_name)
    how = "shifted" if np.ptp(offsets, axis=0).max() <= MAX_OFFSET else "rotated or stretched"
    raise InputError(f"is {how} against {other_name}, by up to {offset:.3g} voxels. {_OVERRIDE}")


def _check_spacing(own: Sequence[float], other: Sequence[float], other_name: str) -> None:
    if not np.allclose(own, other, SPACING_TOLERANCE, 0):
        raise InputError(
            f"has a spacing of {spelt(own)} mm, but {other_name} has {spelt(other)}. {_OVERRIDE}"
        )
