"""What scoring proposals returns."""

from dataclasses import dataclass, field

from regionkit._base.arrays import Array
from regionkit._base.checks import listing
from regionkit._base.results import Result
from regionkit._base.tables import Cell, Table

SIZES = ("small", "medium", "large")


@dataclass(frozen=True, repr=False, eq=False)
class SizeScores(Result):
    """The scores of the small, medium or large objects.

    As in COCO, the limits are 32 x 32 and 96 x 96 pixels, but here of the area of the box.

    Attributes
    ----------
    num_objects
        How many have this size.
    recall, abo, ar
        As in `BudgetScores`.

    Examples
    --------
    >>> import regionkit as rk
    >>> result = rk.proposal_recall([[[0, 0, 10, 6]]], [[[0, 0, 10, 10], [0, 0, 99, 99]]])
    >>> result.by_size["small"].abo, result.at[10].by_size["large"].recall
    (0.6, 0.0)
    """

    num_objects: int
    recall: float
    abo: float
    ar: float


@dataclass(frozen=True, repr=False, eq=False)
class BudgetScores(Result):
    """The scores of each image's first `budget` proposals.

    Attributes
    ----------
    budget
        The number of proposals, or None for all. Some images may have fewer.
    recall
        The share of objects whose best overlap reaches the IoU threshold.
    abo
        Average best overlap: the mean of each object's highest IoU with a proposal.
    mabo
        The mean of each class's ABO.
    ar
        Average recall, over every IoU threshold from 0.5 to 1.
    mean_boxes
        The mean number of proposals an image.
    by_size
        Maps "small", "medium" and "large" to their `SizeScores`, if any object has that size.

    Examples
    --------
    >>> import regionkit as rk
    >>> pred = [[[0, 0, 10, 6], [0, 0, 10, 10]]]
    >>> result = rk.proposal_recall(pred, [[[0, 0, 10, 10]]], budgets=[1])
    >>> result.at[1].budget, result.at[1].abo
    (1, 0.6)
    """

    budget: int | None
    mean_boxes: float
    recall: float
    abo: float
    mabo: float
    ar: float
    by_size: dict[str, SizeScores] = field(default_factory=dict, repr=False)


@dataclass(frozen=True, repr=False, eq=False)
class PoorImage(Result):
    """An image whose objects were covered badly, with the closest proposal to each.

    Attributes
    ----------
    name
        The image's name, or its position in the input.
    abo
        The mean best overlap of its objects.
    objects
        (M, 4): their boxes.
    closest
        (M, 4): the best proposal for each. It has no rows if the image has no proposals.

    Examples
    --------
    >>> import regionkit as rk
    >>> pred = [[[0, 0, 10, 6], [0, 0, 10, 10]]]
    >>> result = rk.proposal_recall(pred, [[[0, 0, 10, 10]]], budgets=[1])
    >>> result.worst[0].closest.tolist()
    [[0.0, 0.0, 10.0, 10.0]]
    """

    name: str
    abo: float
    objects: Array
    closest: Array


@dataclass(frozen=True, repr=False, eq=False)
class RecallResult(Result):
    """How well proposals cover objects. The first five fields count all proposals.

    Attributes
    ----------
    recall
        The share of objects whose best overlap reaches the IoU threshold.
    abo
        Average best overlap: the mean of each object's highest IoU with a proposal.
    mabo
        The mean of each class's ABO.
    ar
        Average recall, over every IoU threshold from 0.5 to 1.
    mean_boxes
        The mean number of proposals an image.
    num_images, num_objects
        How many were scored.
    iou
        The threshold of `recall`.
    at
        Maps each budget to its `BudgetScores`.
    curve
        The `BudgetScores` at 1, 2, 3, 5, 7, 10, 20... proposals, and lastly at all.
    class_abo
        Maps each class to its ABO.
    worst
        The images of lowest ABO, each a `PoorImage`.
    skipped
        The names of the images that `skip_unmatched` left out.
    by_size
        Maps "small", "medium" and "large" to their `SizeScores`, if any object has that size.

    Examples
    --------
    >>> import regionkit as rk
    >>> pred = [[[0, 0, 10, 6], [0, 0, 10, 10]]]
    >>> result = rk.proposal_recall(pred, [[[0, 0, 10, 10]]], budgets=[1])
    >>> result.abo, result.at[1].abo, result.class_abo
    (1.0, 0.6, {'object': 1.0})
    """

    recall: float
    abo: float
    mabo: float
    ar: float
    mean_boxes: float
    num_images: int
    num_objects: int
    iou: float
    at: dict[int, BudgetScores] = field(repr=False)
    curve: list[BudgetScores] = field(repr=False)
    class_abo: dict[str, float] = field(repr=False)
    worst: list[PoorImage] = field(repr=False)
    skipped: list[str] = field(default_factory=list, repr=False)
    by_size: dict[str, SizeScores] = field(default_factory=dict, repr=False)

    def tables(self) -> list[Table]:
        """Return the scores for display.

        Returns
        -------
        list of Table
            One with a row for each budget, and one that splits those by the size of the objects.
        """
        rows: list[list[Cell]] = [
            [str(s.budget or "all"), round(s.mean_boxes), s.recall, s.abo, s.mabo, s.ar]
            for s in (*self.at.values(), self.curve[-1])
        ]
        title = f"Proposals for {self.num_objects:,} objects in {self.num_images:,} images"
        columns = ["Budget", "Boxes", f"Recall at IoU {self.iou:g}", "ABO", "MABO", "AR"]
        note = f"Left out {len(self.skipped):,}: {listing(self.skipped)}" if self.skipped else ""
        sized: list[list[Cell]] = [
            [size, x.num_objects, str(s.budget or "all"), x.recall, x.abo, x.ar]
            for size in self.by_size
            for s in (*self.at.values(), self.curve[-1])
            for x in [s.by_size[size]]
        ]
        return [
            Table(title, columns, rows, note, digits=4),
            Table(
                "By size",
                ["Size", "Objects", "Budget", "Recall", "ABO", "AR"],
                sized,
                "Small boxes have under 32x32 pixels, and large ones 96x96 or more.",
                digits=4,
            ),
        ]
