"""Groups of boxes that show one object."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.checks import whole_number
from regionkit.consensus.table import Columns, for_frames

EDGES = ("x1", "y1", "x2", "y2")


@dataclass(frozen=True, repr=False, eq=False)
class Groups(Columns):
    """Groups of boxes that show one object: a row for each, sorted by image.

    Attributes
    ----------
    boxes
        (N, 4) fused boxes.
    images
        Each group's image, or 0 where no image ids were given.
    labels
        The label that won the vote, or None.
    support
        The share of the image's viewers who drew it.
    votes
        How many people drew it.
    agreement
        The mean IoU between their boxes; NaN for a lone box.
    confidence
        Support, with each viewer weighed by their record; with `scores`, the fused score.
    label_share
        The winning label's share of the labelled votes.
    group
        For each input box, its row here, or -1.

    Examples
    --------
    >>> import regionkit as rk
    >>> boxes = [[0, 0, 10, 10], [0, 0, 10, 10], [50, 50, 60, 60], [0, 0, 10, 10]]
    >>> result = rk.aggregate_boxes(boxes, annotators=["ann", "bob", "bob", "cy"])
    >>> result.dropped.boxes.tolist(), result.dropped.members(0).tolist()
    ([[50.0, 50.0, 60.0, 60.0]], [2])
    """

    boxes: Array
    images: Array
    labels: Array
    support: Array
    votes: Array
    agreement: Array
    confidence: Array
    label_share: Array
    group: Array

    def members(self, row: int) -> Array:
        """Return the input rows of the boxes in one group."""
        row = whole_number(row, "row", 0, len(self) - 1)
        order, starts = self._members
        return order[starts[row] : starts[row + 1]].copy()

    @cached_property
    def _members(self) -> tuple[Array, Array]:
        order = np.argsort(self.group, kind="stable")
        return order, np.searchsorted(self.group[order], np.arange(len(self) + 1))

    def to_columns(self) -> dict[str, Any]:
        """Return flat columns, for `pandas.DataFrame` or `polars.DataFrame`."""
        scores = "support", "votes", "agreement", "confidence", "label_share"
        return {
            "image": for_frames(self.images),
            **dict(zip(EDGES, self.boxes.T, strict=True)),
            "label": for_frames(self.labels),
            **{name: getattr(self, name) for name in scores},
        }

    def to_dict(self) -> dict[str, Any]:
        """Return lists with an entry for each group: `members` stands for `group`."""
        fields = super().to_dict()
        del fields["group"]
        order, starts = (array.tolist() for array in self._members)
        return fields | {"members": [order[start:end] for start, end in pairwise(starts)]}
