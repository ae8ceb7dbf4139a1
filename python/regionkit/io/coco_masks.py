"""A label image from COCO's polygons and run lengths, as pycocotools fills them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit._base.lazy import needs_extra
from regionkit.io.documents import expecting

# pycocotools walks along every outline, so a stray point far away would take all the memory.
MAX_OUTLINE_PIXELS = 10_000_000


def draw_labels(height: int, width: int, objects: Sequence[tuple[int, Any]]) -> Array:
    """Paint each label and its `segmentation` on zeros, with smaller objects over larger ones."""
    with expecting("a COCO segmentation"):
        coded = [(label, _run_lengths(shape, height, width)) for label, shape in objects]
    labels = np.zeros(height * width, np.uint16)
    for label, runs in sorted(coded, key=lambda item: (-item[1][1::2].sum(), item[0])):
        if runs.sum() != labels.size or not 0 <= runs.min() <= runs.max() <= labels.size:
            raise InputError("has run lengths that do not fill the image")
        spanned = runs[1 : len(runs) // 2 * 2]  # from its first pixel to its last
        is_inside = np.resize([True, False], len(spanned)).repeat(spanned)
        labels[runs[0] : runs[0] + len(is_inside)][is_inside] = label
    return labels.reshape(width, height).T  # runs go down the columns


def _run_lengths(shape: Any, height: int, width: int) -> Array:
    """Return the lengths of the runs that lie outside and inside a segmentation, in turn."""
    if isinstance(shape, list):
        with needs_extra("coco", "Filling polygons"):
            from pycocotools import mask
        if not (polygons := [points for points in map(_checked_polygon, shape) if len(points) > 4]):
            return np.array([height * width])
        shape = mask.merge(mask.frPyObjects(polygons, height, width))
    if list(shape["size"]) != [height, width]:
        raise InputError(f"has run lengths of size {shape['size']}, not {[height, width]}")
    counts = shape["counts"].encode() if isinstance(shape["counts"], str) else shape["counts"]
    return _unpacked(counts) if isinstance(counts, bytes) else np.array(counts, np.int64).ravel()


def _unpacked(text: bytes) -> Array:
    """Read COCO's compressed counts. pycocotools would not notice if they were cut short.

    A character has five bits of a signed number, and a sixth that says whether more follow. From
    the fourth number on, each is the change from the count two places before.
    """
    digits = np.frombuffer(text, np.uint8).astype(np.int64) - ord("0")
    ends = np.flatnonzero(digits & 32 == 0)
    lengths = np.diff(ends, prepend=-1)
    starts = ends + 1 - lengths
    digits &= 31
    digits[ends] -= 2 * (digits[ends] & 16)
    counts: Array = np.add.reduceat(
        digits << 5 * (np.arange(len(digits)) - starts.repeat(lengths)), starts
    )
    counts[1::2], counts[2::2] = counts[1::2].cumsum(), counts[2::2].cumsum()
    return counts


def _checked_polygon(polygon: Any) -> Array:
    points = np.array(polygon, np.float64).reshape(-1, 2)
    if not np.abs(np.diff(points, axis=0, prepend=0)).sum() <= MAX_OUTLINE_PIXELS:
        raise InputError(f"has a polygon longer than the limit of {MAX_OUTLINE_PIXELS:,} pixels")
    return points.ravel()
