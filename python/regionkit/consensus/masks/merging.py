"""Running either method on a stack, and scoring the people from its counts."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from regionkit._base.arrays import Array
from regionkit._core import masks as core
from regionkit.consensus.masks.result import MaskConsensus, Posteriors
from regionkit.consensus.masks.stack import Stack
from regionkit.consensus.masks.void import signs_of

Method: TypeAlias = Literal["majority", "staple"]
METHODS: tuple[Method, ...] = ("majority", "staple")


class Merged(NamedTuple):
    """A result, and what its masks hold."""

    result: MaskConsensus
    labels: Array  # with the void one
    drawn: Array  # pixels, by label and person

    def signs(self) -> list[int]:
        """Return what each person's mask says about the meaning of 255."""
        return signs_of(self.labels, self.drawn)


def merge(stack: Stack, people: tuple[str, ...], method: Method, void: int | None) -> Merged:
    """Merge masks whose void label has been settled."""
    shape, void_code = stack.codes[0].shape, stack.code_of(void)
    winners = np.zeros(shape, np.uint8)
    dissent = np.zeros(shape, np.min_scalar_type(len(people)))
    arguments = stack.codes, stack.dtype.kind == "b", void_code, winners, dissent
    if method == "majority":
        codes, overlaps, tied = core.majority(*arguments)
    else:
        (codes, overlaps, tied), expected, posteriors, runs, iterations = core.staple(*arguments)

    labels = stack.labels_of(codes)
    classes = np.flatnonzero(codes.astype(int) != void_code)
    drawn, merged, agreed = overlaps[classes].T
    iou = ratio(agreed, drawn + merged - agreed)
    confusion = estimate = None
    if method == "staple":  # its rates are against the probabilities, not against the mask
        expected = expected[:, classes[:, None], classes]
        drawn, merged, agreed = expected.sum(2), expected.sum(1), expected.diagonal(0, 1, 2)
        confusion = ratio(expected, merged[:, None]).transpose(0, 2, 1)
        estimate = Posteriors(posteriors, classes, runs, stack.is_transposed, iterations)
    others = merged.sum(1, keepdims=True) - merged
    scores = np.array([iou, ratio(agreed, merged), 1 - ratio(drawn - agreed, others)])
    means = _mean_of_known(scores[..., labels[classes] != 0])
    result = MaskConsensus(
        method=method,
        mask=stack.upright(stack.labels_of(winners)),
        disagreement=stack.upright(dissent),
        people=people,
        labels=labels[classes],
        iou=means[0],
        sensitivity=means[1],
        specificity=means[2],
        class_iou=scores[0],
        class_sensitivity=scores[1],
        class_specificity=scores[2],
        confusion=confusion,
        tied=tied,
        ignore_index=void,
        _posteriors=estimate,
    )
    return Merged(result, labels, overlaps[..., 0])


def _mean_of_known(values: Array) -> Array:
    """Average over the last axis, without NaN. NumPy's own warns where nothing is left."""
    is_known = ~np.isnan(values)
    return ratio(values.sum(-1, where=is_known), is_known.sum(-1))


def ratio(part: Array, whole: Array) -> Array:
    """Divide, with NaN where the whole is 0."""
    return np.asarray(part / np.where(whole > 0, whole, np.nan))
