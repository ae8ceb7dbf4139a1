"""One image's merged mask, and its people's scores."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.checks import one_of
from regionkit._base.errors import InputError
from regionkit._base.results import Result
from regionkit._base.tables import Cell, Table

PEOPLE_AT_EACH_END = 5


class Posteriors(NamedTuple):
    """STAPLE's probabilities for each pattern of votes. A map of them is made only on request."""

    by_pattern: Array
    classes: Array  # the columns that are not void
    runs: Array  # a pattern and a number of pixels in each row
    is_transposed: bool


@dataclasses.dataclass(frozen=True, repr=False, eq=False)
class MaskConsensus(Result):
    """A merged mask, and how near each person is to it.

    A score counts only the pixels that the person judged, and is NaN where there are none to count.

    Attributes
    ----------
    method
        "majority" or "staple".
    mask
        With the shape, the type and the labels of the input. It is void where nobody judged.
    disagreement
        For each pixel, how many people gave it another label than `mask` has.
    people
        Their names, or their places in the input.
    labels
        Those that occur, without the void one, in rising order.
    iou
        Each person's intersection over union with `mask`. This and the next two are means over the
        labels other than 0.
    sensitivity
        The share of a label's pixels that each person found. Under STAPLE this and the next are the
        model's estimates.
    specificity
        The share of the other pixels that each person did not give that label.
    class_iou, class_sensitivity, class_specificity
        The same three, of shape (people, labels).
    confusion
        STAPLE's estimate of how often each person gives each label, by (person, true label, label
        given); zeros for a label that is nowhere true. None for a majority vote.
    tied
        The number of pixels at which the lowest label won a tie.
    ignore_index
        The label that was taken as void, or None.

    Examples
    --------
    >>> import regionkit as rk
    >>> result = rk.aggregate_masks({"ann": [0, 1, 2], "bo": [0, 1, 1], "cy": [0, 2, 2]})
    >>> result.disagreement.tolist(), result.iou.tolist()
    ([0, 1, 1], [1.0, 0.25, 0.25])
    """

    method: str
    mask: Array
    disagreement: Array
    people: tuple[str, ...]
    labels: Array
    iou: Array
    sensitivity: Array
    specificity: Array
    class_iou: Array = dataclasses.field(repr=False)
    class_sensitivity: Array = dataclasses.field(repr=False)
    class_specificity: Array = dataclasses.field(repr=False)
    confusion: Array | None = dataclasses.field(repr=False)
    tied: int
    ignore_index: int | None
    _posteriors: Posteriors | None = dataclasses.field(repr=False, compare=False)

    def probability(self, label: int | None = None) -> Array:
        """Return STAPLE's probability that each pixel has `label`; by default, any but 0."""
        if (found := self._posteriors) is None:
            raise InputError('only method="staple" gives probabilities')
        if label is not None:
            one_of(label, "label", self.labels.tolist())
        chosen = found.classes[self.labels != 0 if label is None else self.labels == label]
        patterns, pixels = found.runs.T
        flat = found.by_pattern[:, chosen].sum(axis=1)[patterns].repeat(pixels)
        return np.asarray(flat.reshape(self.mask.shape, order="F" if found.is_transposed else "C"))

    def tables(self) -> list[Table]:
        """Return the table of the best and the worst people."""
        return [people_table(self.people, self.iou, self.sensitivity, self.specificity, {})]


def people_table(
    people: Sequence[str],
    iou: Array,
    sensitivity: Array,
    specificity: Array,
    counts: Mapping[str, Array],
) -> Table:
    """Rank people by their IoU, and leave out the middle of a long list."""
    columns = {**counts, "IoU ↑": iou, "Sensitivity ↑": sensitivity, "Specificity ↑": specificity}
    order = np.argsort(-iou, kind="stable").tolist()
    note = ""
    if len(order) > 2 * PEOPLE_AT_EACH_END:
        scored = [at for at in order if iou[at] >= 0]
        order = scored[:PEOPLE_AT_EACH_END] + scored[PEOPLE_AT_EACH_END:][-PEOPLE_AT_EACH_END:]
        note = f"The best and the worst of {len(people)} people."
    rows: list[list[Cell]] = [
        [people[at], *(values[at].item() for values in columns.values())] for at in order
    ]
    return Table("People, against the merged masks", ["Person", *columns], rows, note, digits=4)
