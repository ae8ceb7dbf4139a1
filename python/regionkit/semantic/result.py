"""The scores of a semantic evaluation, and how they are shown."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.results import Result
from regionkit._base.tables import Cell, Table
from regionkit.semantic.cells import MAX_DENSE_CLASSES, Side
from regionkit.semantic.images import ImageScore
from regionkit.semantic.offsets import shift_advice
from regionkit.semantic.scores import ABSENT_RULES, Absent


@dataclass(frozen=True, repr=False, eq=False)
class Interval(Result):
    """A score, or a difference between two, with its bootstrap confidence interval."""

    estimate: float
    low: float
    high: float
    confidence: float
    resamples: int
    seed: int


@dataclass(frozen=True, repr=False, eq=False)
class SemanticResult(Result):
    """Scores from 0 to 1. One that is undefined is NaN, and one that was not computed is None."""

    miou: float
    pixel_accuracy: float
    mean_accuracy: float  # the same as mean_recall
    mean_dice: float
    mean_precision: float
    mean_recall: float
    frequency_weighted_iou: float
    miou_by_rule: dict[Absent, float]

    # One for each class.
    class_names: tuple[str, ...]
    iou: Array
    dice: Array
    precision: Array
    recall: Array
    accuracy: Array  # the same as recall
    true_pixels: Array
    void_predictions: Array  # by true class; these are misses
    confusion: Array  # (C, C), with a row for each true class

    dataset: str | None
    ignore_index: int | None
    excluded: tuple[int, ...]
    absent: Absent
    void_pixels: int  # of the truth; these were dropped
    black_and_white: tuple[Side, ...]  # the sides on which 255 was read as class 1
    label_shift: int  # 1 or -1 if adding it to the predictions would cure a score near zero

    # From a folder, or from a meter with per_image=True.
    images: int | None = None
    miou_i: float | None = None
    miou_c: float | None = None
    worst: tuple[ImageScore, ...] = ()
    per_image: tuple[ImageScore, ...] | None = None

    mean_boundary_iou: float | None = None
    boundary_iou: Array | None = None

    # Cityscapes. iIoU needs the instance files.
    category_names: tuple[str, ...] = ()
    category_miou: float | None = None
    category_iou: Array | None = None
    iiou: float | None = None
    category_iiou: float | None = None
    iiou_by_class: Array | None = None
    iiou_by_category: Array | None = None

    # From a folder.
    pred_ids: str | None = None
    predictions_without_truth: int = 0
    paired_by: dict[str, str] | None = None  # how each side is named, if they differ
    resized: int = 0  # predictions
    read_from_alpha: int = 0  # files of either side
    thresholded: int = 0  # files of either side
    interval: Interval | None = None
    difference: Interval | None = None  # this mIoU less a baseline's
    # Reads an image's prediction and truth again, as classes with len(class_names) for void.
    read_masks: Callable[[ImageScore], tuple[Array, Array]] | None = field(
        default=None, repr=False, compare=False
    )

    def __repr__(self) -> str:
        shown = "miou", "pixel_accuracy", "mean_accuracy", "mean_dice"
        return f"SemanticResult({', '.join(f'{x}={getattr(self, x):.5f}' for x in shown)})"

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as strict JSON values.

        Past `MAX_DENSE_CLASSES`, `confusion` lists only the cells that are not zero: it is a dict
        of three lists, `truth`, `pred` and `pixels`.
        """
        if len(self.confusion) <= MAX_DENSE_CLASSES:
            return super().to_dict()
        truth, pred = np.nonzero(self.confusion)
        cells: Any = {"truth": truth, "pred": pred, "pixels": self.confusion[truth, pred]}
        return Result.to_dict(replace(self, confusion=cells))

    def tables(self) -> list[Table]:
        """Return the classes, the categories, the worst images and, last, the summary."""
        worst: list[list[Cell]] = [[image.name, image.miou] for image in self.worst[:5]]
        tables = [
            self._class_table(),
            self._category_table(),
            Table("Worst images", ["Image", "mIoU"], worst),
            self._summary_table(),
        ]
        return [table for table in tables if table.rows]

    def _class_table(self) -> Table:
        columns = {
            "IoU": self.iou,
            "iIoU": self.iiou_by_class,
            "Boundary IoU": self.boundary_iou,
            "Dice": self.dice,
            "Precision": self.precision,
            "Recall": self.recall,
            "Pixels": self.true_pixels,
        }
        table = _named_rows("Classes", "Class", self.class_names, columns)
        rows = [row for row, iou in zip(table.rows, self.iou, strict=True) if iou >= 0]
        absent = len(self.class_names) - len(rows)
        note = f"Not shown, being absent or void: {absent} of {len(self.class_names)} classes."
        return Table(table.title, table.columns, rows, note if absent else "")

    def _category_table(self) -> Table:
        columns = {"IoU": self.category_iou, "iIoU": self.iiou_by_category}
        return _named_rows("Categories", "Category", self.category_names, columns)

    def _summary_table(self) -> Table:
        scores = {
            "mIoU": self.miou,
            **_interval_rows("mIoU", self.interval),
            "mIoU less the baseline's": self.difference.estimate if self.difference else None,
            **_interval_rows("Difference", self.difference),
            "Category mIoU": self.category_miou,
            "iIoU": self.iiou,
            "Category iIoU": self.category_iiou,
            "Boundary IoU": self.mean_boundary_iou,
            "mIoU-I": self.miou_i,
            "mIoU-C": self.miou_c,
            "Frequency-weighted IoU": self.frequency_weighted_iou,
            "Mean Dice": self.mean_dice,
            "Mean accuracy": self.mean_accuracy,
            "Pixel accuracy": self.pixel_accuracy,
            "Pixels predicted as void": int(self.void_predictions.sum()) or None,
            "Void pixels in the truth": self.void_pixels or None,
            "Images": self.images,
            "Predictions resized": self.resized or None,
            "Files read from alpha": self.read_from_alpha or None,
            "Files thresholded": self.thresholded or None,
            "Predictions with no truth": self.predictions_without_truth or None,
        }
        rows: list[list[Cell]] = [[name, x] for name, x in scores.items() if x is not None]
        notes = [f"In the means, {ABSENT_RULES[self.absent]}."]
        if self.excluded:
            notes.append(f"Left out: {', '.join(self.class_names[c] for c in self.excluded)}.")
        if self.pred_ids:
            notes.append(f"Predictions were read as {self.pred_ids} ids.")
        if self.black_and_white:
            notes.append(f"255 was read as class 1 in {' and '.join(self.black_and_white)}.")
        if self.paired_by:
            notes.append("Paired {pred} with {truth}.".format_map(self.paired_by))
        if self.label_shift:
            notes.append(shift_advice(self.label_shift))
        return Table(self.dataset or "Summary", ["Score", "Value"], rows, " ".join(notes))


def _named_rows(
    title: str, heading: str, names: tuple[str, ...], columns: dict[str, Array | None]
) -> Table:
    shown = {name: column.tolist() for name, column in columns.items() if column is not None}
    return Table(title, [heading, *shown], list(zip(names, *shown.values(), strict=True)))


def _interval_rows(name: str, interval: Interval | None) -> dict[str, float]:
    if interval is None:
        return {}
    label = f"{name}, {100 * interval.confidence:g}% interval"
    return {f"{label} from": interval.low, f"{label} to": interval.high}
