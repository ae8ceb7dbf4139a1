"""Scoring boxes against gold ones, and correcting a bias that the whole crowd shares."""

from dataclasses import dataclass

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit._base.results import Result
from regionkit._base.tables import Table
from regionkit._core import consensus as core
from regionkit.consensus.columns import has_area, upright
from regionkit.consensus.groups import EDGES

THRESHOLDS = np.arange(50, 100, 5) / 100
# The correction starts from this many imagined matches that need none.
PRIOR_MATCHES = 2
# Opposite edges that each move less than half of the size cannot cross.
MAX_OFFSET = 0.45
# Gold that matches a smaller share even after the correction shows something else than a bias.
MIN_MATCHED = 0.5


@dataclass(frozen=True, repr=False, eq=False)
class GoldScore(Result):
    """The consensus on the images with gold boxes. F1 is a mean over IoU 0.5, 0.55 ... 0.95.

    Attributes
    ----------
    images
        How many images have gold boxes.
    boxes
        How many gold boxes there are.
    offsets
        Added to each edge of every box, as shares of its width or height. All are 0 if gold
        hardly matches the boxes.
    f1_before
        F1 before the offsets.
    f1
        F1 after the offsets, which were fitted on these same images.
    f1_at_50
        The latter at IoU 0.5 alone.

    Examples
    --------
    >>> import regionkit as rk
    >>> rk.aggregate_boxes([[0, 0, 10, 10]], gold=[[0, 0, 10, 10]]).gold.f1
    1.0
    """

    images: int
    boxes: int
    offsets: Array
    f1_before: float
    f1: float
    f1_at_50: float

    def tables(self) -> list[Table]:
        """Return the scores and the correction."""
        columns = ["images", "boxes", "F1 before", "F1", "F1 at 0.5", *EDGES]
        row = [self.images, self.boxes, self.f1_before, self.f1, self.f1_at_50]
        note = "Edges were moved by these shares of each box's size."
        if self.f1_at_50 < MIN_MATCHED and not self.offsets.any():
            note = "Gold hardly matches, so no edge was moved. Was it drawn at the same size?"
        return [Table("Against gold", columns, [row + self.offsets.tolist()], note, digits=3)]


def fit_gold(boxes: Array, images: Array, gold: Array, gold_images: Array) -> GoldScore:
    """Find the median offset from `boxes` to the gold boxes they match. Images are codes."""
    gold = upright(gold)
    gold_image_count = len(np.unique(gold_images))
    judged = np.isin(images, gold_images)
    usable = has_area(gold)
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
    moved = match(corrected(boxes, offsets))[2]
    if (moved >= THRESHOLDS[0]).sum() < MIN_MATCHED * min(len(boxes), len(gold)):
        offsets, moved = np.zeros(4), overlaps
    before, after = f1(overlaps), f1(moved)
    scores = float(before.mean()), float(after.mean()), float(after[0])
    return GoldScore(gold_image_count, len(gold), offsets, *scores)


def corrected(boxes: Array, offsets: Array) -> Array:
    """Move each edge by its share of the box's size, but not out over the image's top or left."""
    moved = boxes + offsets * _sizes(boxes)
    moved[:, :2] = np.maximum(moved[:, :2], np.minimum(boxes[:, :2], 0))
    return np.asarray(moved)


def _sizes(boxes: Array) -> Array:
    return np.tile(boxes[:, 2:] - boxes[:, :2], 2)
