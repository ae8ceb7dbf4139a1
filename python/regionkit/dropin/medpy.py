"""MedPy's `medpy.metric.binary`: overlap and surface distances of two masks."""

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_array, check_pair
from regionkit._base.checks import whole_number
from regionkit._base.errors import InputError
from regionkit.semantic.surfaces.comparison import (
    Comparison,
    Spacing,
    checked_spacing,
    compare_masks,
)

__all__ = ["asd", "assd", "dc", "hd", "hd95", "jc"]


def dc(result: ArrayLike, reference: ArrayLike) -> float:
    """Return the Dice coefficient.

    Parameters
    ----------
    result, reference
        Masks of one shape, in which any value but 0 is the object.

    Returns
    -------
    float
        From 0 to 1; 1 if both masks are empty.

    Examples
    --------
    >>> from regionkit.dropin.medpy import dc
    >>> dc([[1, 1, 0, 0]], [[0, 1, 1, 1]])
    0.4
    """
    shared, total = _overlap(result, reference)
    return 2 * shared / total if total else 1.0


def jc(result: ArrayLike, reference: ArrayLike) -> float:
    """Return the Jaccard coefficient, which is IoU.

    Parameters
    ----------
    result, reference
        Masks of one shape, in which any value but 0 is the object.

    Returns
    -------
    float
        From 0 to 1; 1 if both masks are empty.

    Examples
    --------
    >>> from regionkit.dropin.medpy import jc
    >>> jc([[1, 1, 0, 0]], [[0, 1, 1, 1]])
    0.25
    """
    shared, total = _overlap(result, reference)
    return shared / (total - shared) if total else 1.0


def hd(
    result: ArrayLike, reference: ArrayLike, voxelspacing: Spacing = None, connectivity: int = 1
) -> float:
    """Return the Hausdorff distance.

    Parameters
    ----------
    result, reference
        Masks of one shape, in which any value but 0 is the object.
    voxelspacing
        A voxel's size: one number, or one for each axis.
    connectivity
        A surface voxel has a neighbour outside; a neighbour differs on at most this many axes.

    Returns
    -------
    float
        In the spacing's unit. An empty mask is a `RuntimeError`.

    Examples
    --------
    >>> from regionkit.dropin.medpy import hd
    >>> print(hd([[1, 1, 0, 0]], [[0, 1, 1, 1]]))
    2.0
    """
    return np.float64(_compare(result, reference, voxelspacing, connectivity).hd)


def hd95(
    result: ArrayLike, reference: ArrayLike, voxelspacing: Spacing = None, connectivity: int = 1
) -> float:
    """Return the 95th percentile of the distances in both directions together.

    Parameters
    ----------
    result, reference
        Masks of one shape, in which any value but 0 is the object.
    voxelspacing
        A voxel's size: one number, or one for each axis.
    connectivity
        A surface voxel has a neighbour outside; a neighbour differs on at most this many axes.

    Returns
    -------
    float
        In the spacing's unit. An empty mask is a `RuntimeError`.

    Examples
    --------
    >>> from regionkit.dropin.medpy import hd95
    >>> print(hd95([[1, 0, 0, 0]], [[0, 0, 0, 1]], voxelspacing=(1, 0.5)))
    1.5
    """
    return np.float64(_compare(result, reference, voxelspacing, connectivity, 95).percentile())


def asd(
    result: ArrayLike, reference: ArrayLike, voxelspacing: Spacing = None, connectivity: int = 1
) -> float:
    """Return the average distance from the surface of `result` to that of `reference`.

    Parameters
    ----------
    result, reference
        Masks of one shape, in which any value but 0 is the object.
    voxelspacing
        A voxel's size: one number, or one for each axis.
    connectivity
        A surface voxel has a neighbour outside; a neighbour differs on at most this many axes.

    Returns
    -------
    float
        In the spacing's unit. An empty mask is a `RuntimeError`.

    Examples
    --------
    >>> from regionkit.dropin.medpy import asd
    >>> print(asd([[1, 1, 0, 0]], [[0, 1, 1, 1]]))
    0.5
    """
    return np.float64(_compare(result, reference, voxelspacing, connectivity).forward.mean)


def assd(
    result: ArrayLike, reference: ArrayLike, voxelspacing: Spacing = None, connectivity: int = 1
) -> float:
    """Return the average of the distances in both directions together.

    Parameters
    ----------
    result, reference
        Masks of one shape, in which any value but 0 is the object.
    voxelspacing
        A voxel's size: one number, or one for each axis.
    connectivity
        A surface voxel has a neighbour outside; a neighbour differs on at most this many axes.

    Returns
    -------
    float
        In the spacing's unit. An empty mask is a `RuntimeError`.

    Examples
    --------
    >>> from regionkit.dropin.medpy import assd
    >>> print(assd([[1, 1, 0, 0]], [[0, 1, 1, 1]]))
    0.8
    """
    return np.float64(_compare(result, reference, voxelspacing, connectivity).assd)


def _masks(result: ArrayLike, reference: ArrayLike) -> tuple[Array, Array]:
    pred, truth = as_array(result, "result"), as_array(reference, "reference")
    return np.atleast_1d(pred.astype(bool, copy=False), truth.astype(bool, copy=False))


def _overlap(result: ArrayLike, reference: ArrayLike) -> tuple[int, int]:
    """Count the voxels in both masks, and the sum of those in each."""
    pred, truth = _masks(result, reference)
    if pred.squeeze().shape != truth.squeeze().shape:
        check_pair(pred, truth)
    shared = np.count_nonzero(pred.squeeze() & truth.squeeze())
    return int(shared), int(np.count_nonzero(pred) + np.count_nonzero(truth))


def _compare(
    result: ArrayLike,
    reference: ArrayLike,
    voxelspacing: Spacing,
    connectivity: int,
    percentile: float = 100,
) -> Comparison:
    pred, truth = _masks(result, reference)
    check_pair(pred, truth)
    if truth.ndim > 3:
        raise InputError(f"masks may have up to three axes, not shape {truth.shape}")
    spacing = checked_spacing(voxelspacing, truth.ndim, "voxelspacing")
    axes = min(max(whole_number(connectivity, "connectivity"), 1), 3)
    found = compare_masks(pred, truth, spacing, "medpy", percentile=percentile, connectivity=axes)
    if not (found.pred_voxels and found.true_voxels):
        which = "second" if found.pred_voxels else "first"
        raise RuntimeError(f"The {which} mask is empty, so it has no surface to measure from")
    return found
