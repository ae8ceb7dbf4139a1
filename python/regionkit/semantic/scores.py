"""From pixel counts to scores."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from regionkit._base.arrays import Array

Absent: TypeAlias = Literal["skip", "truth-only", "zero"]
ABSENT_RULES: dict[Absent, str] = {
    "skip": "classes in neither the truth nor the predictions are skipped",
    "truth-only": "classes absent from the truth are skipped",
    "zero": "absent classes score 0",
}


class Areas(NamedTuple):
    """Each class's pixels in all the images, and the rule by which classes enter a mean."""

    cells: Array
    correct: Array
    true: Array
    predicted: Array
    union: Array
    averaged: Array
    absent: Absent

    def mean(self, scores: Array) -> float:
        """Average a score for each class."""
        return class_mean(scores, self.true, self.averaged, self.absent)


def ratio(part: Array, whole: Array) -> Array:
    """Divide, with NaN where `whole` is 0."""
    return np.asarray(np.divide(part, whole, np.full(whole.shape, np.nan), where=whole > 0))


def mean(scores: Array) -> float:
    """Average the scores that are not NaN."""
    return exact_mean(scores[~np.isnan(scores)].tolist())


def exact_mean(scores: Sequence[float]) -> float:
    """Average scores with a sum that does not depend on their order; NaN if there are none."""
    return math.fsum(scores) / len(scores) if scores else math.nan


def distinct(names: Sequence[str]) -> list[str]:
    """Return the classes' names. Those that share one also get their numbers."""
    times = Counter(names)
    return [f"{name} ({at})" if times[name] > 1 else name for at, name in enumerate(names)]


def class_mean(scores: Array, true_pixels: Array, averaged: Array, absent: Absent) -> float:
    """Average the `averaged` classes' scores under a rule for absent classes."""
    if absent == "zero":
        scores = np.where(np.isnan(scores), 0, scores)
    return mean(scores[averaged & (true_pixels > 0) if absent == "truth-only" else averaged])
