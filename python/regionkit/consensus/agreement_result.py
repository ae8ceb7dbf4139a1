"""What `box_agreement` returns."""

from dataclasses import dataclass, field

import numpy as np

from regionkit._base.results import Result
from regionkit._base.tables import Table
from regionkit.consensus.agreement_tables import (
    ClassAgreement,
    ImageAgreement,
    LabelConfusion,
    PairAgreement,
    PersonAgreement,
)
from regionkit.consensus.table import ROWS_SHOWN


@dataclass(frozen=True, repr=False, eq=False)
class BoxAgreement(Result):
    """How far people agree, on the images that two or more of them saw.

    Each table has a field for each column, and `to_columns()` for a data frame.

    Attributes
    ----------
    alpha
        Krippendorff's alpha over all images together: 1 is perfect, and 0 is chance.
    mean_alpha
        The mean of the images' own alphas.
    f1
        F1 between two people, pooled over all pairs. A match needs the same label.
    iou
        The least IoU of a match.
    images
        Worst first: `image`, `alpha`, `viewers` and `boxes`.
    classes
        Best first: `label`, `alpha`, `boxes`, and how often another viewer `confirmed`,
        `relabelled` or `missed` such a box.
    annotators
        Each person against all others, best first: `annotator`, `f1`, `images` and `matched`.
    pairs
        Each two who share an image, by name: `annotator`, `other`, `f1`, `images`, `matched`.
    confusion
        Two labels given to one object, commonest first: `label`, `other` and `count`.

    Examples
    --------
    >>> import regionkit as rk
    >>> boxes, people = [[0, 0, 10, 10]] * 3, ["ann", "bob", "cy"]
    >>> result = rk.box_agreement(boxes, ["a"] * 3, people, ["cat", "cat", "dog"])
    >>> result.pairs.f1.tolist(), result.confusion.to_dict()
    ([1.0, 0.0, 0.0], {'label': ['cat'], 'other': ['dog'], 'count': [2]})
    """

    alpha: float
    mean_alpha: float
    f1: float
    iou: float
    images: ImageAgreement = field(repr=False)
    classes: ClassAgreement = field(repr=False)
    annotators: PersonAgreement = field(repr=False)
    pairs: PairAgreement = field(repr=False)
    confusion: LabelConfusion = field(repr=False)

    def tables(self, ends: int | None = ROWS_SHOWN) -> list[Table]:
        """Return the figures, and so many of the best and worst classes, or all."""
        compared = int(np.isfinite(self.images.alpha).sum())
        alone = len(self.images) - compared
        summary = Table(
            f"Agreement at IoU {self.iou:g}",
            ["images", "alpha", "mean alpha of images", "F1 between people"],
            [[compared, self.alpha, self.mean_alpha, self.f1]],
            f"Images with one viewer do not count: there are {alone:,}." if alone else "",
            digits=3,
        )
        by_class = self.classes.tables(ends) if len(self.classes) > 1 else []
        return [summary, *by_class, *self.confusion.tables(ends)]
