"""Confidence intervals for mIoU and the case means, from resampling the images."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.bootstrap import RESAMPLES, Interval, bootstrap
from regionkit._base.errors import InputError
from regionkit.semantic.measures.per_image import ImageScore, joined_areas
from regionkit.semantic.measures.surface import CASE_MEANS
from regionkit.semantic.result import SemanticResult
from regionkit.semantic.scores import class_mean, mean, ratio
from regionkit.semantic.surfaces.cases import CaseScores


def miou_interval(
    result: SemanticResult,
    baseline: SemanticResult | None = None,
    *,
    confidence: float = 0.95,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Interval:
    """Return a percentile bootstrap interval for the mIoU of a result made with `per_image=True`.

    With a `baseline` scored on the same images, the interval is for this mIoU less the baseline's.
    It is paired: both models are scored on each resample.

    Parameters
    ----------
    result
        A model's scores.
    baseline
        Another model's scores on the same truth, in the same order, with the same settings.
    confidence
        The share of the resampled scores that the interval covers.
    resamples
        How many times the images are drawn, with replacement.
    seed
        Seed for the drawing.

    Returns
    -------
    Interval
        `estimate`, `low` and `high`, and the three settings.

    Examples
    --------
    >>> import regionkit as rk
    >>> meter = rk.SemanticMeter(2, per_image=True)
    >>> meter.update([[[0, 1]], [[1, 0]]], [[[0, 1]], [[0, 1]]])  # one right image, and one wrong
    >>> interval = rk.miou_interval(meter.result())
    >>> interval.low, round(interval.estimate, 3), interval.high
    (0.0, 0.333, 1.0)
    """
    count = len(_images(result, "result"))
    miou = _resampled_miou(result)
    if baseline is not None:
        _check_comparable(result, baseline)
        baseline_miou = _resampled_miou(baseline)
    return bootstrap(
        miou if baseline is None else lambda draws: miou(draws) - baseline_miou(draws),
        count,
        result.miou if baseline is None else result.miou - baseline.miou,
        confidence=confidence,
        resamples=resamples,
        seed=seed,
    )


def case_intervals(
    result: SemanticResult,
    baseline: SemanticResult | None = None,
    *,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> dict[str, Interval]:
    """Return, by field, a 95% interval for each of the case means, as `miou_interval` does."""
    if result.cases is None or (baseline and baseline.cases is None):
        raise InputError("there are no scores for each case: score with surface=True")
    sides = [result.cases]
    if baseline and baseline.cases:
        _check_comparable(result, baseline)
        sides.append(baseline.cases)
        if len({_settings(cases) for cases in sides}) > 1:
            raise InputError("baseline must have the same spacing and options for its distances")

    def interval(score: str) -> Interval:
        ours, *theirs = (cases.case_means(score) for cases in sides)
        return bootstrap(
            lambda draws: _drawn_mean(ours, draws) - sum(_drawn_mean(x, draws) for x in theirs),
            len(ours),
            mean(ours) - sum(map(mean, theirs)),
            resamples=resamples,
            seed=seed,
        )

    known = [x for x in result.cases.labels() if all(mean(s.case_means(x)) >= 0 for s in sides)]
    return {CASE_MEANS[score].field: interval(score) for score in known}


def _drawn_mean(scores: Array, draws: Array) -> float:
    return mean(np.repeat(scores, draws))


def _settings(cases: CaseScores) -> object:
    tolerance = tuple(np.nan_to_num(cases.tolerance, nan=-1))
    return cases.class_names, cases.convention, cases.percentile, tolerance, cases.spacing


def _resampled_miou(result: SemanticResult) -> Callable[[Array], float]:
    """Return a function from the number of times that each image is drawn to the mIoU."""
    image, classes, *counts = joined_areas(_images(result, "result"))
    order = np.argsort(classes, kind="stable")
    image, areas = image[order], np.array(counts)[:, order]
    present, starts = np.unique(classes[order], return_index=True)
    labels = range(len(result.class_names))
    averaged = np.array([c not in (*result.excluded, result.ignore_index) for c in labels])

    def miou(draws: Array) -> float:
        sums = np.zeros((3, len(labels)), np.int64)
        sums[:, present] = np.add.reduceat(areas * draws[image], starts, axis=1)
        return class_mean(ratio(sums[0], sums[1]), sums[2], averaged, result.absent)

    return miou


def _images(result: SemanticResult, name: str) -> tuple[ImageScore, ...]:
    if result.per_image is None:
        raise InputError(f"{name} has no counts for each image: score it with per_image=True")
    return result.per_image


def _check_comparable(result: SemanticResult, baseline: SemanticResult) -> None:
    def truth_of(scores: SemanticResult, name: str) -> object:
        # An image's name depends on how its prediction is named, but its truth's file does not.
        areas = [
            (Path(s.truth_path or s.name).stem, s.true_pixels[s.true_pixels > 0].tolist())
            for s in _images(scores, name)
        ]
        return scores.class_names, scores.ignore_index, scores.excluded, scores.absent, areas

    if truth_of(result, "result") != truth_of(baseline, "baseline"):
        raise InputError(
            "baseline must be scored on the same truth, in the same order, with the same settings"
        )
