"""Weighted boxes fusion of a whole dataset's detections."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_array, as_buffer
from regionkit._base.checks import listing, real_number
from regionkit._base.errors import InputError, InputTypeError
from regionkit._core import consensus as core
from regionkit.consensus.inputs import CrowdColumns

MAX_SCORE = 1e12


def fuse_scored(
    crowd: CrowdColumns,
    scores: ArrayLike,
    weights: Mapping[Any, float] | None,
    iou: float,
    min_score: float | None,
    min_support: float | None,
    min_confidence: float | None,
) -> "core._Merged":
    """Check the options that go with `scores`, and return what `core.aggregate` would."""
    if len(crowd.rotated) and np.isfinite(crowd.rotated).any():
        raise InputError(
            "scores fuse only upright boxes, and some are rotated. Leave out rotated, or the "
            "scores (--columns score=)"
        )
    return core.fuse_scored(
        crowd,
        _score_column(scores, len(crowd.boxes)),
        _model_weights({} if weights is None else weights, crowd.people.names.tolist()),
        iou,
        real_number(min_score or 0, "min_score"),
        min_support or 0,
        real_number(min_confidence or 0, "min_confidence"),
    )


def first_bad_score(scores: Array, highest: float = MAX_SCORE) -> int | None:
    """Find a score that is NaN, negative or above `highest`."""
    if scores.min(initial=0) >= 0 and scores.max(initial=0) <= highest:
        return None
    return int(((scores >= 0) & (scores <= highest)).argmin())


def _score_column(value: ArrayLike, rows: int) -> Array:
    scores = as_buffer(as_array(value, "scores").astype(np.float64, copy=False))
    if scores.shape != (rows,):
        raise InputError(f"scores has shape {scores.shape} for {rows} boxes")
    if (row := first_bad_score(scores)) is not None:
        raise InputError(f"scores, row {row}: must be from 0 to {MAX_SCORE:g}, not {scores[row]}")
    return scores


def _model_weights(weights: Mapping[Any, float], models: list[Any]) -> Array:
    if not isinstance(weights, Mapping):
        raise InputTypeError("weights must map each annotator to its weight, as a dict does")
    known = set(models)
    for model, weight in weights.items():
        if model not in known:
            raise InputError(
                f"weights has {model!r}, but the annotators are {listing(models) or 'not named'}"
            )
        if not real_number(weight, f"the weight of {model}", 0, MAX_SCORE):
            raise InputError(f"the weight of {model} must be above 0")
    return np.array([weights.get(model, 1) for model in models] or [1], np.float64)
