"""Running either method on a stack."""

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
    arguments = stack.codes, stack.dtype.kind == "b", void_code, stack.code_of(0), winners, dissent
    confusion = posteriors = None
    if method == "majority":
        codes, drawn, scores, means, tied = core.majority(*arguments)
    else:
        (codes, drawn, scores, means, tied), rates, by_pattern, runs = core.staple(*arguments)
    labels, is_class = stack.labels_of(codes), codes != void_code
    if method == "staple":
        confusion = rates[:, is_class][..., is_class].transpose(0, 2, 1)
        posteriors = Posteriors(by_pattern, np.flatnonzero(is_class), runs, stack.is_transposed)
    result = MaskConsensus(
        method=method,
        mask=stack.upright(stack.labels_of(winners)),
        disagreement=stack.upright(dissent),
        people=people,
        labels=labels[is_class],
        iou=means[0],
        sensitivity=means[1],
        specificity=means[2],
        class_iou=scores[0],
        class_sensitivity=scores[1],
        class_specificity=scores[2],
        confusion=confusion,
        tied=tied,
        ignore_index=void,
        _posteriors=posteriors,
    )
    return Merged(result, labels, drawn)
