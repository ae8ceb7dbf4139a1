"""MSIoU, size-invariant scores, the context measure and BiRefNet's BIoU, from their definitions.

Predictions are (H, W) floats from 0 to 1 unless they are said to be bools. Truths are bools.
"""

import math
from typing import TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from regionkit.reference.foreground import EPS, Map, f_measure

Pixel: TypeAlias = tuple[int, int]
SIDES = (0, 1), (-1, 0), (0, -1), (1, 0)
# Anticlockwise from the east, as (dy, dx).
AROUND = (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)


def regions(mask: Map, steps: tuple[Pixel, ...]) -> list[list[Pixel]]:
    """Return the connected regions by their first pixels, with which their lists start."""
    pixels = [(y, x) for y, x in np.argwhere(mask).tolist()]
    left, found = set(pixels), []
    for first in pixels:
        if first in left:
            left.remove(first)
            found.append(region := [first])
            for y, x in region:
                region += (touching := left & {(y + dy, x + dx) for dy, dx in steps})
                left -= touching
    return found


def multiscale_iou(pred: Map, truth: Map) -> float:
    """MSIoU of a map of bools (Ahmadzadeh et al., ICIP 2021)."""

    def edges(mask: Map) -> Map:
        windows = sliding_window_view(np.pad(mask.astype(int), 1), (3, 3))
        sobel = np.outer([1, 2, 1], [-1, 0, 1])
        return np.asarray(np.hypot(*((windows * k).sum((2, 3)) for k in (sobel, sobel.T))) > 0)

    def cells(mask: Map, side: int) -> Map:
        rows, columns = np.nonzero(mask[::-1, ::-1])
        marked = np.zeros_like(mask)
        marked[rows // side, columns // side] = True
        return marked

    ours, theirs, shares = edges(pred), edges(truth), []
    for grid in range(10):
        found, wanted = cells(ours, 2**grid), cells(theirs, 2**grid)
        # Published scores count in float16. Scaled down, it rounds alike and does not overflow.
        divisor = 1024 * float(np.float16(wanted.sum() / 1024) + np.float16(1 / 1024))
        shares.append(((found & wanted).sum() + 1) / divisor)
    return float(np.trapezoid(shares, dx=1 / 9))


def object_frames(truth: Map) -> list[Map]:
    """Return a mask of the box around each object, or one of the whole map if there is none."""
    objects, frames = regions(truth, SIDES), []
    least = min(50, max(map(len, objects), default=0))
    for pixels in (np.array(one) for one in objects if len(one) >= least):
        (top, left), (bottom, right) = pixels.min(0), pixels.max(0) + 1
        frames.append(np.zeros_like(truth))
        frames[-1][top:bottom, left:right] = True
    return frames or [np.ones_like(truth)]


def size_invariant_mae(pred: Map, truth: Map) -> float:
    """SI-MAE (Li et al., ICML 2024)."""
    errors, frames = np.abs(pred - truth), object_frames(truth)
    outside = ~np.logical_or.reduce(frames)
    weight = outside.sum() / (~outside).sum()
    total = sum(errors[frame].mean() for frame in frames)
    return float((total + (weight and weight * errors[outside].mean())) / (len(frames) + weight))


def size_invariant_f(pred: Map, truth: Map) -> dict[str, float]:
    """SI-F's adaptive, mean and max scores, each averaged over the objects."""
    rows: list[list[float]] = []
    for frame in object_frames(truth):
        part, wanted = pred * frame, truth & frame
        curve = [f_measure((part * 255).astype(int) >= t, wanted) for t in range(256)]
        adaptive = f_measure((part >= min(2 * part.mean(), 1)) & (part > 0), wanted)
        rows.append([adaptive, sum(curve) / 256, max(curve)])
    names = "si_f_adaptive", "si_f_mean", "si_f_max"
    return dict(zip(names, np.mean(rows, axis=0).tolist(), strict=True))


def context_measure(pred: Map, truth: Map, alpha: float = 6) -> float:
    """The context measure (Wang et al., 2025)."""
    shape, radii = np.eye(2) / 4, [1, 1]
    if truth.sum() > 1:
        covariance = np.cov(np.nonzero(truth))
        shape = alpha**2 * covariance / np.trace(covariance)
        radii = [round(3 * math.sqrt(variance)) for variance in np.diag(shape)]
    offsets = np.moveaxis(np.indices([2 * radius + 1 for radius in radii]), 0, -1) - radii
    inverse = np.linalg.inv(shape + 1e-9 * np.eye(2))  # a truth on one line has no inverse
    weights = np.exp(-(offsets @ inverse * offsets).sum(-1) / 2)

    def blurred(values: Map) -> Map:
        padded = np.pad(values.astype(float), [(radius, radius) for radius in radii], "reflect")
        windows = sliding_window_view(padded, weights.shape)
        return np.asarray(np.einsum("yxij,ij->yx", windows, weights / weights.sum()))

    precision = (pred * blurred(truth)).sum() / (pred.sum() + EPS)
    recall = (truth * -np.expm1(-blurred(pred))).sum() / (1 - 1 / math.e) / (truth.sum() + EPS)
    return float(2 * precision * recall / (precision + recall + EPS))


def birefnet_biou(pred: Map, truth: Map) -> Map:
    """BiRefNet's BIoU (Zheng et al., 2024) at each threshold from 0 to 255."""
    radius = max(round(0.02 * math.hypot(*truth.shape)), 1)

    def band(levels: Map) -> Map:
        windows = sliding_window_view(np.pad(levels, radius), (2 * radius + 1,) * 2)
        return np.asarray(levels - windows.min((2, 3)))

    ours, theirs = band((pred * 255).astype(int)), band(truth.astype(int)) > 0
    return np.array(
        [((ours >= t) & theirs).sum() / max(((ours >= t) | theirs).sum(), 1) for t in range(256)]
    )
