"""Surface distances from their definitions: every point against every point."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
Corner: TypeAlias = tuple[int, ...]
Edge: TypeAlias = frozenset[Corner]


def surface_scores(
    pred: ArrayLike,
    truth: ArrayLike,
    spacing: Sequence[float],
    convention: str = "monai",
    tolerance: float = 1.0,
    percentile: float = 95,
) -> dict[str, float]:
    """Score two masks, neither of them empty, under the names of `SurfaceDistances`."""
    masks, scale = [np.asarray(mask, bool) for mask in (pred, truth)], np.array(spacing, float)
    find = border_corners if convention == "deepmind" else border_voxels
    (pred_points, pred_weights), (true_points, true_weights) = (find(m, scale) for m in masks)
    forward = _nearest(pred_points, true_points, scale)
    backward = _nearest(true_points, pred_points, scale)
    both, weights = np.append(forward, backward), np.append(pred_weights, true_weights)
    if convention == "medpy":
        robust = np.percentile(both, percentile)
    elif convention == "monai":
        robust = max(np.percentile(forward, percentile), np.percentile(backward, percentile))
    else:
        robust = max(
            _covering(forward, pred_weights, percentile),
            _covering(backward, true_weights, percentile),
        )
    precision: Any = np.float32 if convention == "monai" else np.float64
    scores = {
        "dice": 2 * (masks[0] & masks[1]).sum() / (masks[0].sum() + masks[1].sum()),
        "hd": both.max(),
        "hd_percentile": robust,
        "assd": np.average(both, weights=weights),
        "pred_to_truth": np.average(forward, weights=pred_weights),
        "truth_to_pred": np.average(backward, weights=true_weights),
        "nsd": np.average(both.astype(precision) <= tolerance, weights=weights),
    }
    return {name: float(score) for name, score in scores.items()}


def border_voxels(mask: Array, spacing: Array) -> tuple[Array, Array]:
    """Return the voxels with a face neighbour outside the mask, and a weight of 1 for each."""
    padded = np.pad(mask, 1)
    neighbours = [np.roll(padded, step, axis) for axis in range(mask.ndim) for step in (-1, 1)]
    points = np.argwhere(padded & ~np.all(neighbours, axis=0))
    return points, np.ones(len(points))


def border_corners(mask: Array, spacing: Array) -> tuple[Array, Array]:
    """Return the corners between voxels inside and outside the mask, and their patches' areas."""
    cubes = np.lib.stride_tricks.sliding_window_view(np.pad(mask, 1), (2,) * mask.ndim)
    flat = cubes.reshape(*cubes.shape[: mask.ndim], -1)
    is_mixed = flat.any(axis=-1) & ~flat.all(axis=-1)
    kinds, kind_of = np.unique(flat[is_mixed], axis=0, return_inverse=True)
    if mask.ndim == 2:  # an outline's length is the area of a wall of height 1
        kinds, spacing = np.tile(kinds, 2), np.append(1, spacing)
    areas = [sum(_area(t * spacing) for t in _patch(tuple(kind))) for kind in kinds.tolist()]
    return np.argwhere(is_mixed), np.array(areas)[kind_of.ravel()]


@cache
def _patch(inside: tuple[bool, ...]) -> list[Array]:
    """Return the triangles of marching cubes. Of a polygon's triangulations, it has the largest."""
    corners = list(product((0, 1), repeat=3))
    fewer = {c for c, is_in in zip(corners, inside, strict=True) if is_in == (sum(inside) <= 4)}
    cut = {frozenset((a, b)) for a in fewer for b in corners if b not in fewer and _touch(a, b)}
    triangles = []
    while cut:
        ring = [cut.pop()]
        while edge := next((e for e in cut if _follows(e, ring[-1], fewer)), None):
            cut.remove(edge)
            ring.append(edge)
        polygon = [np.mean(list(edge), axis=0) for edge in ring]
        triangles += max(_triangulations(polygon), key=lambda parts: sum(map(_area, parts)))
    return triangles


def _touch(a: Corner, b: Corner) -> bool:
    return math.dist(a, b) == 1


def _follows(one: Edge, other: Edge, wrapped: set[Corner]) -> bool:
    """Tell whether two cut edges share a face, and wrap the same corners of it."""
    (a,), (b,) = one & wrapped, other & wrapped
    share_face = any(len(set(values)) == 1 for values in zip(*one, *other, strict=True))
    is_around_third = one - wrapped == other - wrapped and any(
        _touch(a, c) and _touch(b, c) for c in wrapped
    )
    return share_face and (a == b or _touch(a, b) or is_around_third)


def _triangulations(polygon: list[Array]) -> Iterator[list[Array]]:
    if len(polygon) < 3:
        yield []
    for apex in range(1, len(polygon) - 1):
        triangle = np.array([polygon[0], polygon[apex], polygon[-1]])
        for left, right in product(
            _triangulations(polygon[: apex + 1]), _triangulations(polygon[apex:])
        ):
            yield [triangle, *left, *right]


def _area(triangle: Array) -> float:
    (a, b, c), (d, e, f) = (triangle[1:] - triangle[0]).tolist()
    return math.hypot(b * f - c * e, c * d - a * f, a * e - b * d) / 2


def _nearest(points: Array, targets: Array, spacing: Array) -> Array:
    return np.sqrt([(((targets - point) * spacing) ** 2).sum(axis=1).min() for point in points])


def _covering(distances: Array, weights: Array, percentile: float) -> Any:
    """Return the least distance within which this percentage of the weight lies."""
    order = np.argsort(distances)
    shares = np.cumsum(weights[order]) / weights.sum()
    return distances[order][np.argmax(shares >= percentile / 100 - 1e-12)]
