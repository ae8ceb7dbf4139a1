"""What `aggregate_boxes` returns."""

from dataclasses import dataclass, field
from typing import Any

from regionkit._base.ids import Ids
from regionkit._base.results import Result, plain
from regionkit._base.tables import Table
from regionkit.consensus.agreement_result import BoxAgreement
from regionkit.consensus.gold import GoldScore
from regionkit.consensus.groups import Groups
from regionkit.consensus.rankings import Annotators, Review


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
        Support, with each viewer weighed by their record; with `scores`, the fused score.
    label_share
        The winning label's share of the labelled votes.
    group
        For each input box, its row here, or -1.
    dropped
        The `Groups` with too little support.
    annotators
        The ranking, as `Annotators`; None if nobody was named, or with `scores`.
    review
        Every image, most disputed first, as a `Review`.
    gold
        A `GoldScore`, if gold boxes were given.
    box_agreement
        A `BoxAgreement`, if `agreement_iou` was given.
    left_out
        How many annotations had no area, were no usable box, or scored below `min_score`.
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
    box_agreement: BoxAgreement | None = field(repr=False)
    left_out: int
    stand_ins: int
    repeats: int
    grouping: str
    fusion: str
    min_support: float | None
    iou: float
    per_class: bool
    # The annotator and the label of each input box, for the pictures.
    drawn_by: Ids = field(repr=False, compare=False)
    drawn_as: Ids = field(repr=False, compare=False)

    @property
    def is_scored(self) -> bool:
        """Whether these are detectors' boxes, fused by their scores."""
        return self.fusion == "scores"

    def to_dict(self) -> dict[str, Any]:
        """Return every field as strict JSON, with the boxes once more as the flat `table`.

        That is several tables. For one data frame, use `to_columns()`.
        """
        return Result.to_dict(self) | {"table": plain(self.to_columns())}

    def tables(self) -> list[Table]:
        """Return a summary, the agreement, the best and worst people, and the disputed images."""
        parts = self.gold, self.box_agreement, self.annotators, self.review
        return [self.summary(), *(t for part in parts if part is not None for t in part.tables())]

    def summary(self) -> Table:
        """Return the counts, with a note on anything unusual."""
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
        if self.is_scored:
            title = "Consensus (weighted boxes fusion)"
        notes = []
        if self.stand_ins:
            notes.append(f'{self.stand_ins:,} boxes stood for "nothing here" (see --empty-label).')
        if not len(self.drawn_by.names):
            notes.append("No annotators are named, so each box is a vote. --iou 1 merges none.")
        elif self.review.viewers.max(initial=0) == 1:
            notes.append("No two people share an image, so none were merged. Are the ids right?")
        return Table(title, list(counts), [list(counts.values())], " ".join(notes))
