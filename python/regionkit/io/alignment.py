"""Laying one volume over another by their headers."""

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
    values: Array, own: Geometry | None, other: Geometry | None, ignore_geometry: bool = False
) -> Array:
    """Return a view of `values`, whose grid is `own`, with its axes as in the grid `other`.

    Only flips and another order of the axes are undone; any other difference is refused. Where a
    file does not say how it lies, the voxels are taken as stored.
    """
    if own is None or other is None or ignore_geometry:
        return values
    is_across_formats = (own.format == "TIFF") != (other.format == "TIFF")
    if is_across_formats and own.shape == other.shape == own.shape[::-1]:
        raise InputError(
            f"is {own.format} and the truth {other.format}, which list their axes in opposite "
            f"orders, and both orders fit. {_OVERRIDE}"
        )
    if own.affine is not None and other.affine is not None and len(own.shape) == len(other.shape):
        return _by_affines(values, own, other, np.linalg.solve(other.affine, own.affine))
    if own.shape == other.shape and own.spacing and other.spacing:  # noqa: SIM102
        if not np.allclose(own.spacing, other.spacing, SPACING_TOLERANCE, 0):
            raise _mismatch(f"has a spacing of {spelt(own.spacing)} mm", spelt(other.spacing))
    return values


def in_fitting_order(labels: Array, shape: tuple[int, ...], ignore_geometry: bool) -> Array:
    """With `ignore_geometry`, reverse the order of the axes if only that gives `shape`."""
    return labels.T if ignore_geometry and labels.shape != shape == labels.T.shape else labels


def _by_affines(values: Array, own: Geometry, other: Geometry, to_other: Array) -> Array:
    """`to_other` turns a voxel's index into its index in the other grid."""
    count = len(own.shape)
    turn = to_other[:count, :count]
    order = np.abs(turn).argmax(axis=1).tolist()
    if len(set(order)) < count:
        raise InputError(f"is rotated against the truth. {_OVERRIDE}")
    flipped = [axis for axis in range(count) if turn[axis, order[axis]] < 0]
    if (shape := tuple(own.shape[axis] for axis in order)) != other.shape:
        if own.shape == other.shape:
            raise InputError(f"has its axes in other directions than the truth. {_OVERRIDE}")
        raise InputError(
            f"has {spelt(shape)} voxels, but the truth has {spelt(other.shape)}: resample the "
            "prediction to the truth's grid"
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
        spacing = [own.spacing[axis] for axis in order]
        if not np.allclose(spacing, other.spacing, SPACING_TOLERANCE, 0):
            raise _mismatch(f"has a spacing of {spelt(spacing)} mm", spelt(other.spacing))
    how = "shifted" if np.ptp(offsets, axis=0).max() <= MAX_OFFSET else "rotated or stretched"
    raise InputError(f"is {how} against the truth, by up to {offset:.3g} voxels. {_OVERRIDE}")


def _mismatch(ours: str, theirs: str) -> InputError:
    return InputError(f"{ours}, but the truth has {theirs}. {_OVERRIDE}")
