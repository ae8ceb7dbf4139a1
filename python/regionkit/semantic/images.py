"""Scores of single images, and their running summary."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.results import Result
from regionkit._base.worst import Worst
from regionkit.semantic.pairs import Pairs
from regionkit.semantic.protocol import Protocol
from regionkit.semantic.scores import exact_mean, mean, ratio

# An image's name, and the paths of its prediction and its truth.
Source: TypeAlias = tuple[str, str | None, str | None]
UNNAMED: Source = "", None, None


@dataclass(frozen=True, repr=False, eq=False)
class ImageScore(Result):
    """One image's mIoU over the classes in its truth, and the counts of the classes it involves."""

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


class ImageSummary:
    """Running means over images, and the worst of them. Keeps every image only if asked to."""

    def __init__(self, protocol: Protocol, keep: bool) -> None:
        self.kept: list[ImageScore] | None = [] if keep else None
        self.worst: Worst[ImageScore] = Worst()
        self.count = 0
        self.protocol = protocol
        self._averaged = protocol.averaged()
        # Of the scores of each class, and of whole images: their sum and their number.
        self._sums = np.zeros(protocol.num_classes)
        self._terms = np.zeros(protocol.num_classes, np.int64)
        self._miou_sum, self._miou_terms = 0.0, 0

    def add(self, decoded: Pairs, sources: Sequence[Source]) -> None:
        """Score a batch of images. One with no name gets its number."""
        codes = len(self._averaged) + 1
        decoded = decoded.where(decoded.truth != self.protocol.num_classes)
        correct = decoded.where(decoded.pred == decoded.truth)
        both = correct.pixels_by(correct.truth, codes)
        true = decoded.pixels_by(decoded.truth, codes)
        union = true + decoded.pixels_by(decoded.pred, codes) - both
        image, classes = at = np.nonzero((union[:, :-1] > 0) & self._averaged)
        self._add_areas(sources, image, classes, both[at], union[at], true[at])

    def merge(self, other: "ImageSummary") -> None:
        """Add the images that `other` has kept, numbered on from these."""
        if kept := other.kept:
            self._add_areas([UNNAMED] * len(kept), *joined_areas(kept))

    def means(self) -> tuple[float, float]:
        """Return mIoU-I, which averages classes and then images, and mIoU-C, the reverse."""
        miou_i = self._miou_sum / self._miou_terms if self._miou_terms else math.nan
        return miou_i, mean(ratio(self._sums, self._terms))

    def _add_areas(self, sources: Sequence[Source], image: Array, *areas: Array) -> None:
        """Add several images, in the form that `joined_areas` gives."""
        classes, both, union, true = areas
        is_true = true > 0
        iou = (both / union)[is_true]
        np.add.at(self._sums, classes[is_true], iou)  # in order, so batching changes no bit
        np.add.at(self._terms, classes[is_true], 1)
        named = [
            (name or str(number), pred, truth)
            for number, (name, pred, truth) in enumerate(sources, self.count)
        ]
        self.count += len(sources)

        numbers, ious = np.arange(len(sources) + 1), iou.tolist()
        entries = pairwise(image.searchsorted(numbers).tolist())
        scored = pairwise(image[is_true].searchsorted(numbers).tolist())
        for (name, *paths), (start, end), (first, last) in zip(named, entries, scored, strict=True):
            miou = exact_mean(ious[first:last])
            if last > first:
                self._miou_sum += miou
                self._miou_terms += 1
            is_bad = last > first and self.worst.admits(miou)
            if is_bad or self.kept is not None:
                own = slice(start, end)
                score = ImageScore(
                    name, miou, paths[0], paths[1], classes[own], both[own], union[own], true[own]
                )
                if is_bad:
                    self.worst.add(miou, score)
                if self.kept is not None:
                    self.kept.append(score)
