"""Who can be trusted, and which images to look at."""

from dataclasses import dataclass

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.checks import listing
from regionkit._base.tables import Table
from regionkit.consensus.table import ROWS_SHOWN, Columns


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
    gold_images
        How many gold images they saw. This and the next four are None without gold boxes.
    gold_f1
        Their F1 on those images, as a mean over IoU 0.5, 0.55 ... 0.95.
    gold_precision, gold_recall
        The share of their boxes, and of the gold boxes, that have a match at IoU 0.5.
    gold_label_accuracy
        The share of those matches with the gold label; NaN without gold labels.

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
    gold_images: Array | None = None
    gold_f1: Array | None = None
    gold_precision: Array | None = None
    gold_recall: Array | None = None
    gold_label_accuracy: Array | None = None

    def tables(self, ends: int | None = ROWS_SHOWN) -> list[Table]:
        """Return so many of the best and of the worst people, or all, and their scores on gold."""
        names = list(self.to_columns())
        gold = [name for name in names if name.startswith("gold_")]
        tables = [self._ranked("Annotators, best first", names[: len(names) - len(gold)], ends)]
        if self.gold_f1 is not None:
            tested = np.flatnonzero(np.isfinite(self.gold_f1))
            order = tested[np.argsort(-self.gold_f1[tested], kind="stable")]
            title = "Annotators against gold, best first"
            tables.append(self._ranked(title, ["annotator", *gold], ends, order))
        return tables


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
    close_calls
        Its groups that exactly half of the viewers drew, that one more viewer could have kept or
        dropped, or whose label has no majority.
    needs_viewer
        Whether another person should see it: it has a close call, or only one viewer.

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
    close_calls: Array
    needs_viewer: Array

    def tables(self) -> list[Table]:
        """Return the most disputed images."""
        most = 2 * ROWS_SHOWN
        shown = np.flatnonzero((self.dispute > 0) | self.needs_viewer)[:most]
        names = list(self.to_columns())
        rows = [[*row[:-1], "yes" if row[-1] else "no"] for row in self._rows(shown, names)]
        needy = self.image[self.needs_viewer]
        note = f"Another viewer is needed for {listing(needy, 5)}." if len(needy) else ""
        return [Table("Most disputed images", names, rows, note, digits=2)] if rows else []
