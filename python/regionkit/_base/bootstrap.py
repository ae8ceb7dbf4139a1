"""Confidence intervals from resampling the images."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.checks import real_number, whole_number
from regionkit._base.errors import InputError
from regionkit._base.results import Result

RESAMPLES = 1000
MAX_RESAMPLES = 1_000_000


@dataclass(frozen=True, repr=False, eq=False)
class Interval(Result):
    """A score, or a difference between two, with its bootstrap confidence interval.

    Attributes
    ----------
    estimate : float
        The score, or the difference, on the images as they are.
    low, high : float
        The interval's ends. With one image they are NaN.
    confidence : float
        The share of the resampled scores that lie between them.
    resamples, seed : int
        How many times the images were drawn, and with which seed.
    """

    estimate: float
    low: float
    high: float
    confidence: float
    resamples: int
    seed: int


def bootstrap(
    score: Callable[[Array], float],
    count: int,
    estimate: float,
    *,
    confidence: float = 0.95,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Interval:
    """Return the percentile interval of a score whose value on all `count` images is `estimate`.

    `score` is given how many times each image is drawn. If it scores two models and returns the
    difference, the interval is paired.
    """
    confidence = real_number(confidence, "confidence", 0, 1)
    resamples = whole_number(resamples, "resamples", 1, MAX_RESAMPLES)
    seed = whole_number(seed, "seed")
    rng = np.random.default_rng(seed)
    draws = (
        np.bincount(rng.integers(count, size=count), minlength=count) for _ in range(resamples)
    )
    scores = np.fromiter(map(score, draws), float, resamples)
    scores = scores[~np.isnan(scores)]  # a resample of nothing but void has no score
    if not scores.size:
        raise InputError("the truth is all void or empty, so there is no score to resample")
    low, high = np.quantile(scores, [(1 - confidence) / 2, (1 + confidence) / 2]).tolist()
    if count < 2:  # every draw is then the same, which proves nothing
        low = high = math.nan
    return Interval(estimate, low, high, confidence, resamples, seed)
