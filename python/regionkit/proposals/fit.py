"""Fitting a ranking to annotated photos."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from regionkit._base.arrays import Array, as_buffer
from regionkit._core import proposals as core
from regionkit.proposals.ranking import Ranking

MAX_EXAMPLES = 1_500_000  # about 300 MB
CONFIDENCE = 0.7


class Schedule(NamedTuple):
    """How long and how freely the weights move."""

    steps: int
    rate: float
    pull: float  # towards the anchor, which keeps a few photos from being learned by heart


def mirrored(photo: Array, boxes: Array) -> tuple[Array, Array]:
    """Swap left and right."""
    width = photo.shape[1]
    return photo[:, ::-1].copy(), (width, 0, width, 0) + boxes[:, [2, 1, 0, 3]] * (-1, 1, -1, 1)


def examples_of(search: core.Search, objects: Array, ranking: Ranking, photos: int) -> Array:
    """Sample the candidates of one of so many photos, chiefly the right and the high-ranked ones.

    A row has a candidate's features, its chance of being an object's box, and its weight.
    """
    rows = search.examples(ranking.weights, as_buffer(objects))
    stride = max(math.ceil(len(rows) * photos / MAX_EXAMPLES), 1)
    rows = rows[::stride].copy()
    rows[:, -1] *= stride / max(len(objects), 2)  # a crowded photo counts no more than another
    return rows


def trained(
    start: Ranking, anchor: Ranking, examples: Sequence[Array], schedule: Schedule
) -> Ranking:
    """Move the weights to suit the examples, and round them as their file does."""
    weights = core.train(start.weights, anchor.weights, np.concatenate(examples), *schedule)
    return Ranking.from_json(Ranking(weights).to_json())


def softened(ranking: Ranking) -> Ranking:
    """Even out the odds. A fit to a few photos is too sure, and spends its boxes on few objects."""
    weights = ranking.weights.copy()
    weights[-1] *= CONFIDENCE
    return Ranking.from_json(Ranking(weights).to_json())
