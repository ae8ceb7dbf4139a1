"""IoU within each image: mIoU-I, mIoU-C and the worst images."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Self

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.results import Result
from regionkit._base.worst import Worst
from regionkit.semantic.measures.measure import Batch, Measure, Score
from regionkit.semantic.pairs import ImageFiles
from regionkit.semantic.protocol import Protocol
from regionkit.semantic.scores import Areas, exact_mean, mean, ratio


@dataclass(frozen=True, repr=False, eq=False)
class ImageScore(Result):
    """One image's score and counts, as `SemanticResult.worst` and `per_image` list them.

    Attributes
    ----------
    name : str
        Its name in a folder, or its number in a meter.
    miou : float
        The mean IoU of the classes in its truth.
    pred_path, truth_path : str or None
        Its files, if it came from a folder.
    classes : ndarray
        The classes that either mask has, less those that are left out of the means.
    intersection, union, true_pixels : ndarray
        The pixel counts of each of `classes`.
    """

    name: str
    miou: float
    pred_path: str | None
    truth_path: str | None
    classes: Array = field(repr=False)
    intersection: Array = field(repr=False)
    union: Array = field(repr=False)
    true_pixels: Array = field(repr=False)


def joined_areas(scores: Sequence[ImageScore]) -> tuple[Array, ...]:
    """Return each entry's image, and then the four arrays of `scores`, each joined end to end."""
    image = np.repeat(np.arange(len(scores)), [len(score.classes) for score in scores])
    return image, *np.hstack([(s.classes, s.intersection, s.union, s.true_pixels) for s in scores])


class PerImageIoU(Measure):
    """mIoU-I averages over each image's classes and then over images; mIoU-C does the reverse."""

    needs = "pairs"
    scores = (
        Score("miou_i", "mIoU-I", is_headline=False),
        Score("miou_c", "mIoU-C", is_headline=False),
    )

    def __init__(self, protocol: Protocol, keep_images: bool) -> None:
        self._kept: list[ImageScore] | None = [] if keep_images else None
        self._worst: Worst[ImageScore] = Worst()
        self._averaged = protocol.averaged()
        # Of the scores of each class, and of whole images: their sum and their number.
        self._sums = np.zeros(protocol.num_classes)
        self._terms = np.zeros(protocol.num_classes, np.int64)
        self._miou_sum, self._miou_terms, self._images = 0.0, 0, 0

    def add(self, batch: Batch) -> None:
        """Score a batch of images. One with no name gets its number."""
        void = len(self._averaged)
        pairs = batch.classes.where(batch.classes.truth != void)
        correct = pairs.where(pairs.pred == pairs.truth)
        both = correct.pixels_by(correct.truth, void + 1)
        true = pairs.pixels_by(pairs.truth, void + 1)
        union = true + pairs.pixels_by(pairs.pred, void + 1) - both
        at = np.nonzero((union[:, :void] > 0) & self._averaged)
        self._add_areas([image.files for image in batch.images], *at, both[at], union[at], true[at])

    def merge(self, other: Self) -> None:
        """Add the images that `other` has kept, numbered on from these."""
        if kept := other._kept:
            self._add_areas([ImageFiles()] * len(kept), *joined_areas(kept))

    def fields(self, areas: Areas) -> dict[str, Any]:
        """Return the two means, and the images that were kept."""
        return {
            "images": self._images,
            "miou_i": self._miou_sum / self._miou_terms if self._miou_terms else math.nan,
            "miou_c": mean(ratio(self._sums, self._terms)),
            "worst": tuple(self._worst),
            "per_image": None if self._kept is None else tuple(self._kept),
        }

    def _add_areas(self, images: Sequence[ImageFiles], image: Array, *areas: Array) -> None:
        """Add several images, in the form that `joined_areas` gives."""
        classes, both, union, true = areas
        is_true = true > 0
        iou = (both / union)[is_true]
        np.add.at(self._sums, classes[is_true], iou)  # in order, so batching changes no bit
        np.add.at(self._terms, classes[is_true], 1)

        numbers, ious = np.arange(len(images) + 1), iou.tolist()
        entries = pairwise(image.searchsorted(numbers).tolist())
        scored = pairwise(image[is_true].searchsorted(numbers).tolist())
        for files, (start, end), (first, last) in zip(images, entries, scored, strict=True):
            miou = exact_mean(ious[first:last])
            if last > first:
                self._miou_sum += miou
                self._miou_terms += 1
            is_bad = last > first and self._worst.admits(miou)
            if is_bad or self._kept is not None:
                name, own = files.name or str(self._images), [area[start:end] for area in areas]
                score = ImageScore(name, miou, files.pred or None, files.truth or None, *own)
                if is_bad:
                    self._worst.add(miou, score)
                if self._kept is not None:
                    self._kept.append(score)
            self._images += 1
