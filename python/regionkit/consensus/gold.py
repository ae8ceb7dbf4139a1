"""Scoring boxes against gold ones, and correcting a bias that the whole crowd shares."""

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit._core import consensus as core
from regionkit.consensus.result import GoldScore

THRESHOLDS = np.arange(50, 100, 5) / 100
# The correction starts from this many imagined matches that need none.
PRIOR_MATCHES = 2
# Opposite edges that each move less than half of the size cannot cross.
MAX_OFFSET = 0.45


def fit_gold(boxes: Array, images: Array, gold: Array, gold_images: Array) -> GoldScore:
    """Find the median offset from `boxes` to the gold boxes they match. Images are codes."""
    corners = gold.reshape(-1, 2, 2)
    gold = np.hstack([corners.min(axis=1), corners.max(axis=1)])
    gold_image_count = len(np.unique(gold_images))
    judged = np.isin(images, gold_images)
    usable = (_sizes(gold) > 0).all(axis=1)
    boxes, gold = boxes[judged], gold[usable]
    if len(gold) == 0:
        raise InputError("gold has no box with an area on any image that the crowd saw")
    codes = np.concatenate([images[judged], gold_images[usable]])

    def match(pred: Array) -> tuple[Array, Array, Array]:
        return core.match(np.vstack([pred, gold]), codes, int(codes.max()) + 1, len(pred))

    def f1(overlaps: Array) -> Array:
        return np.asarray(2 * (overlaps[:, None] >= THRESHOLDS).sum(axis=0) / len(codes))

    rows, gold_rows, overlaps = match(boxes)
    offsets = np.zeros(4)
    if len(rows):
        offsets = np.median((gold[gold_rows] - boxes[rows]) / _sizes(boxes[rows]), axis=0)
        offsets *= len(rows) / (len(rows) + PRIOR_MATCHES)
        offsets = offsets.clip(-MAX_OFFSET, MAX_OFFSET)
    before, after = f1(overlaps), f1(match(corrected(boxes, offsets))[2])
    scores = float(before.mean()), float(after.mean()), float(after[0])
    return GoldScore(gold_image_count, len(gold), offsets, *scores)


def corrected(boxes: Array, offsets: Array) -> Array:
    """Move each edge by its share of the box's size, but not out over the image's top or left."""
    moved = boxes + offsets * _sizes(boxes)
    moved[:, :2] = np.maximum(moved[:, :2], np.minimum(boxes[:, :2], 0))
    return np.asarray(moved)


def _sizes(boxes: Array) -> Array:
    return np.tile(boxes[:, 2:] - boxes[:, :2], 2)
