"""What a run over the people's folders found."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.results import Result
from regionkit._base.tables import Cell, Table
from regionkit._base.worst import WORST_KEPT
from regionkit.consensus.folder.job import Part
from regionkit.consensus.folder.layout import Image
from regionkit.consensus.masks.result import people_table


@dataclasses.dataclass(frozen=True, repr=False, eq=False)
class MergedMasks(Result):
    """The scores of the people and the images. An image with one person's mask gives no score.

    Attributes
    ----------
    method
        "majority" or "staple".
    out
        The folder of merged masks.
    people
        Their names.
    labelled
        How many of the images each person labelled.
    iou, sensitivity, specificity
        Each person's scores, as in `MaskConsensus`, averaged over the images.
    images
        The names of those that were merged.
    viewers
        How many people labelled each image.
    agreement
        For each image, the mean of its people's IoU. NaN if it has one person, or only background.
    disputed
        The share of each image's pixels on which the people differ.
    tied
        How many of each image's pixels went to the lowest label in a tie.
    ignore_index
        The label that was taken as void, or None.
    left_out
        The images that had fewer than `min_people`.

    Examples
    --------
    >>> import regionkit as rk
    >>> rk.merge_masks("masks", "merged").viewers.tolist()
    [3, 3, 3, 3]
    """

    method: str
    out: str
    people: tuple[str, ...]
    labelled: Array
    iou: Array
    sensitivity: Array
    specificity: Array
    images: tuple[str, ...]
    viewers: Array
    agreement: Array
    disputed: Array
    tied: Array
    ignore_index: int | None
    left_out: tuple[str, ...]

    def tables(self) -> list[Table]:
        """Return the best and the worst people, and the images that most need another look."""
        counts = {"Images": self.labelled}
        people = people_table(self.people, self.iou, self.sensitivity, self.specificity, counts)
        columns = {
            "People": self.viewers,
            "Agreement ↑": self.agreement,
            "Disputed ↓": self.disputed,
            "Tied pixels": self.tied,
        }
        worst = [at for at in np.argsort(self.agreement, kind="stable") if self.agreement[at] < 1]
        rows: list[list[Cell]] = [
            [self.images[at], *(values[at].item() for values in columns.values())]
            for at in worst[:WORST_KEPT]
        ]
        title = "Images that most need another look"
        return [people, Table(title, ["Image", *columns], rows, self._note(), digits=4)]

    def _note(self) -> str:
        how = "STAPLE" if self.method == "staple" else "majority vote"
        sentences = [f"Masks merged by {how} into {self.out}: {len(self.images):,}."]
        if alone := np.count_nonzero(self.viewers == 1):
            sentences.append(f"From one person alone: {alone:,}.")
        if self.left_out:
            sentences.append(f"Left out for too few people: {len(self.left_out):,}.")
        if self.ignore_index is not None:
            sentences.append(f"Void: {self.ignore_index}.")
        return " ".join(sentences)


def summary(
    method: str,
    out: str,
    people: tuple[str, ...],
    images: Sequence[Image],
    parts: Sequence[Part],
    void: int | None,
    left_out: tuple[str, ...],
) -> MergedMasks:
    """Average the images' scores for each person, and the people's for each image."""
    place = {person: at for at, person in enumerate(people)}
    who = np.array([place[person] for image in images for person in image.people])
    viewers = np.array([len(image.people) for image in images])
    scores = np.hstack([part.scores for part in parts])
    scores[:, viewers.repeat(viewers) == 1] = np.nan

    def means(values: Array, groups: Array, count: int) -> Array:
        is_known = ~np.isnan(values)
        sums = np.bincount(groups[is_known], values[is_known], count)
        known = np.bincount(groups[is_known], minlength=count)
        return np.asarray(sums / np.where(known, known, np.nan))

    iou, sensitivity, specificity = (means(values, who, len(people)) for values in scores)
    return MergedMasks(
        method=method,
        out=out,
        people=people,
        labelled=np.bincount(who, minlength=len(people)),
        iou=iou,
        sensitivity=sensitivity,
        specificity=specificity,
        images=tuple(image.name for image in images),
        viewers=viewers,
        agreement=means(scores[0], np.arange(len(images)).repeat(viewers), len(images)),
        disputed=np.array([part.disputed for part in parts]),
        tied=np.array([part.tied for part in parts]),
        ignore_index=void,
        left_out=left_out,
    )
