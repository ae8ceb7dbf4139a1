"""What `aggregate_boxes` returns."""

import dataclasses
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.checks import whole_number
from regionkit._base.results import Result, plain
from regionkit._base.tables import Table

EDGES = ("x1", "y1", "x2", "y2")
ROWS_SHOWN = 10


class Columns(Result):
    """A result that is a table, with a field for each column."""

    def __len__(self) -> int:
        return len(getattr(self, dataclasses.fields(self)[0].name))

    def to_columns(self) -> dict[str, Any]:
        """Return flat columns, for `pandas.DataFrame` or `polars.DataFrame`."""
        return {f.name: _for_frames(getattr(self, f.name)) for f in dataclasses.fields(self)}

    def _rows(self, order: Array, *names: str) -> list[list[Any]]:
        columns = [plain(getattr(self, name)[order]) for name in names]
        return [list(row) for row in zip(*columns, strict=True)]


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
        Support, with each viewer weighed by their record.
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
            "image": _for_frames(self.images),
            **dict(zip(EDGES, self.boxes.T, strict=True)),
            "label": _for_frames(self.labels),
            **{name: getattr(self, name) for name in scores},
        }

    def to_dict(self) -> dict[str, Any]:
        """Return lists with an entry for each group: `members` stands for `group`."""
        fields = super().to_dict()
        del fields["group"]
        order, starts = (array.tolist() for array in self._members)
        return fields | {"members": [order[start:end] for start, end in pairwise(starts)]}


@dataclass(frozen=True, repr=False, eq=False)
class Annotators(Columns):
    """How each person did against the consensus: a row for each, best first.

    Attributes
    ----------
    annotator
        Each person's id.
    score
        Their F1, times the IoU to expect of their boxes, times label accuracy.
    precision
        1 / the scatter of their edges, in object sizes; NaN if never compared.
    label_accuracy
        The estimated share of right labels; NaN if none were in conflict.
    bias_x1, bias_y1, bias_x2, bias_y2
        The usual offset of each edge, as a share of the object's width or height.
    images
        How many images they saw.
    matched
        Consensus boxes that they drew, and someone else too.
    missed
        Consensus boxes, on images they saw, that they did not draw.
    extra
        Their other boxes, on images that someone else saw.

    Examples
    --------
    >>> import regionkit as rk
    >>> boxes = [[0, 0, 10, 10], [0, 0, 10, 10], [50, 50, 60, 60], [0, 0, 10, 10]]
    >>> result = rk.aggregate_boxes(boxes, annotators=["ann", "bob", "bob", "cy"])
    >>> str(result.annotators.annotator[-1]), result.annotators.extra.tolist()
    ('bob', [0, 0, 1])
    """

    annotator: Array
    score: Array
    precision: Array
    label_accuracy: Array
    bias_x1: Array
    bias_y1: Array
    bias_x2: Array
    bias_y2: Array
    images: Array
    matched: Array
    missed: Array
    extra: Array

    def tables(self) -> list[Table]:
        """Return the ranking; of a long one, its two ends."""
        ranks = np.arange(len(self))
        note = ""
        if len(self) > 5 * ROWS_SHOWN:
            ranks = np.r_[ranks[: 2 * ROWS_SHOWN], ranks[-2 * ROWS_SHOWN :]]
            note = f"The best and the worst {2 * ROWS_SHOWN} of {len(self):,}."
        names = [f.name for f in dataclasses.fields(self)]
        rows = zip(ranks.tolist(), self._rows(ranks, *names), strict=True)
        ranked = [[rank + 1, *row] for rank, row in rows]
        return [Table("Annotators, best first", ["rank", *names], ranked, note, digits=3)]


@dataclass(frozen=True, repr=False, eq=False)
class Review(Columns):
    """How much the crowd disagreed on each image: a row for each, most disputed first.

    Attributes
    ----------
    image
        Each image's id.
    dispute
        The share of one viewer's boxes that another lacks, from 0 to 1.
    viewers
        How many people saw it.
    kept
        Its number of consensus boxes.
    dropped
        Its number of dropped groups.

    Examples
    --------
    >>> import regionkit as rk
    >>> boxes = [[0, 0, 10, 10], [0, 0, 10, 10], [50, 50, 60, 60], [0, 0, 10, 10]]
    >>> result = rk.aggregate_boxes(boxes, annotators=["ann", "bob", "bob", "cy"])
    >>> result.review.dispute.tolist()
    [0.25]
    """

    image: Array
    dispute: Array
    viewers: Array
    kept: Array
    dropped: Array

    def tables(self) -> list[Table]:
        """Return the most disputed images."""
        names = [f.name for f in dataclasses.fields(self)]
        rows = self._rows(np.flatnonzero(self.dispute[:ROWS_SHOWN] > 0), *names)
        return [Table("Most disputed images", names, rows, digits=2)] if rows else []


@dataclass(frozen=True, repr=False, eq=False)
class GoldScore(Result):
    """The consensus on the images with gold boxes. F1 is a mean over IoU 0.5, 0.55 ... 0.95.

    Attributes
    ----------
    images
        How many images have gold boxes.
    boxes
        How many gold boxes there are.
    offsets
        Added to each edge of every box, as shares of its width or height.
    f1_before
        F1 before the offsets.
    f1
        F1 after the offsets, which were fitted on these same images.
    f1_at_50
        The latter at IoU 0.5 alone.

    Examples
    --------
    >>> import regionkit as rk
    >>> rk.aggregate_boxes([[0, 0, 10, 10]], gold=[[0, 0, 10, 10]]).gold.f1
    1.0
    """

    images: int
    boxes: int
    offsets: Array
    f1_before: float
    f1: float
    f1_at_50: float

    def tables(self) -> list[Table]:
        """Return the scores and the correction."""
        columns = ["images", "boxes", "F1 before", "F1", "F1 at 0.5", *EDGES]
        row = [self.images, self.boxes, self.f1_before, self.f1, self.f1_at_50]
        note = "Edges were moved by these shares of each box's size."
        return [Table("Against gold", columns, [row + self.offsets.tolist()], note, digits=3)]


@dataclass(frozen=True, repr=False, eq=False)
class Consensus(Groups):
    """The boxes that the crowd agrees on, with all that is needed to review them.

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
        Support, with each viewer weighed by their record.
    label_share
        The winning label's share of the labelled votes.
    group
        For each input box, its row here, or -1.
    dropped
        The `Groups` with too little support.
    annotators
        The ranking, as `Annotators`; None if nobody was named.
    review
        Every image, most disputed first, as a `Review`.
    gold
        A `GoldScore`, if gold boxes were given.
    left_out
        How many annotations had no area, or were no usable box.
    stand_ins
        How many of those stood for "nothing here".
    repeats
        How many boxes their author had already drawn; they have a group but no vote.
    grouping, fusion, min_support, iou, per_class
        The options that were used.

    Examples
    --------
    >>> import regionkit as rk
    >>> boxes = [[0, 0, 10, 10], [0, 0, 10, 10], [50, 50, 60, 60], [0, 0, 10, 10]]
    >>> result = rk.aggregate_boxes(boxes, annotators=["ann", "bob", "bob", "cy"])
    >>> result.support.tolist(), result.group.tolist()
    ([1.0], [0, 0, -1, 0])
    """

    dropped: Groups = field(repr=False)
    annotators: Annotators | None = field(repr=False)
    review: Review = field(repr=False)
    gold: GoldScore | None = field(repr=False)
    left_out: int
    stand_ins: int
    repeats: int
    grouping: str
    fusion: str
    min_support: float | None
    iou: float
    per_class: bool

    def to_dict(self) -> dict[str, Any]:
        """Return every field as strict JSON, with the boxes once more as the flat `table`.

        That is several tables. For one data frame, use `to_columns()`.
        """
        return Result.to_dict(self) | {"table": plain(self.to_columns())}

    def tables(self) -> list[Table]:
        """Return a summary, the annotator ranking and the most disputed images."""
        counts = {
            "images": len(self.review),
            "boxes in": len(self.group),
            "consensus boxes": len(self),
            "dropped groups": len(self.dropped),
            "repeats": self.repeats,
            "left out": self.left_out,
        }
        within = " within each class" if self.per_class else ""
        title = f"Consensus ({self.grouping} grouping{within}, {self.fusion} fusion)"
        notes = []
        if self.stand_ins:
            notes.append(f'{self.stand_ins:,} boxes stood for "nothing here" (see --empty-label).')
        if self.annotators is None:
            notes.append("No annotators are named, so each box is a vote.")
        elif self.review.viewers.max(initial=0) == 1:
            notes.append("No two people share an image, so none were merged. Are the ids right?")
        parts = (part for part in (self.gold, self.annotators, self.review) if part is not None)
        summary = Table(title, list(counts), [list(counts.values())], " ".join(notes))
        return [summary, *(table for part in parts for table in part.tables())]


def _for_frames(column: Array) -> Any:
    """Polars reads the type of a list's items, but keeps an array of objects opaque."""
    return column.tolist() if column.dtype.kind == "O" else column
