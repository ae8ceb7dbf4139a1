"""Scores of single images, and their running summary."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from regionkit._arrays import Array
from regionkit._results import Result
from regionkit._worst import Worst
from regionkit.semantic.pairs import Pairs
from regionkit.semantic.protocol import Protocol
from regionkit.semantic.scores import mean, ratio

# An image's name, and the paths of its prediction and its truth.
Source: TypeAlias = tuple[str, str | None, str | None]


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


class ImageSummary:
    """Running means over images, and the worst of them. Keeps every image only if asked to."""

    def __init__(self, protocol: Protocol, keep: bool) -> None:
        self.kept: list[ImageScore] | None = [] if keep else None
        self.worst: Worst[ImageScore] = Worst()
        self.count = 0
        self._averaged = protocol.averaged()
        # For each class and then for whole images: the sum of the scores, and their number.
        self._sums = np.zeros(protocol.num_classes + 1)
        self._terms = np.zeros(protocol.num_classes + 1, np.int64)

    def add(self, decoded: Pairs, sources: Sequence[Source]) -> None:
        """Score a batch of images."""
        for score in self._score(decoded, sources):
            self.include(score)

    def include(self, score: ImageScore) -> None:
        """Take in one image's score."""
        self.count += 1
        if self.kept is not None:
            self.kept.append(score)
        if math.isnan(score.miou):
            return
        is_true = score.true_pixels > 0
        classes = score.classes[is_true]
        self._sums[classes] += (score.intersection / score.union)[is_true]
        self._terms[classes] += 1
        self._sums[-1] += score.miou
        self._terms[-1] += 1
        self.worst.add(score.miou, score)

    def means(self) -> tuple[float, float]:
        """Return mIoU-I, which averages classes and then images, and mIoU-C, the reverse."""
        means = ratio(self._sums, self._terms)
        return float(means[-1]), mean(means[:-1])

    def _score(self, pairs: Pairs, sources: Sequence[Source]) -> Iterator[ImageScore]:
        codes = len(self._sums)
        correct = pairs.where(pairs.pred == pairs.truth)
        both = correct.pixels_by(correct.truth, codes)
        true = pairs.pixels_by(pairs.truth, codes)
        union = true + pairs.pixels_by(pairs.pred, codes) - both
        image, classes = at = np.nonzero((union[:, :-1] > 0) & self._averaged)
        columns = classes, both[at], union[at], true[at]
        iou = np.where(true[at] > 0, both[at] / union[at], np.nan)
        edges = image.searchsorted(np.arange(pairs.images + 1)).tolist()
        for (name, pred, truth), (start, end) in zip(sources, pairwise(edges), strict=True):
            counts = (column[start:end] for column in columns)
            yield ImageScore(name, mean(iou[start:end]), pred, truth, *counts)
