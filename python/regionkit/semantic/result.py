"""The scores of a semantic evaluation, and how they are shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.bootstrap import Interval
from regionkit._base.results import Result
from regionkit._base.tables import Table
from regionkit.semantic.cells import MAX_DENSE_CLASSES, Side
from regionkit.semantic.measures import SCORES
from regionkit.semantic.measures.per_image import ImageScore
from regionkit.semantic.numbering import shift_advice
from regionkit.semantic.pairs import ImageFiles
from regionkit.semantic.result_tables import result_tables, summary_scores
from regionkit.semantic.scores import ABSENT_RULES, Absent, distinct
from regionkit.semantic.surfaces.cases import CaseScores


@dataclass(frozen=True, repr=False, eq=False)
class SemanticResult(Result):
    """Scores from 0 to 1, and distances. One that is undefined is NaN, and one not computed None.

    Attributes
    ----------
    miou, mean_dice, mean_precision, mean_recall, mean_accuracy : float
        Means over the classes. Accuracy is recall.
    pixel_accuracy, frequency_weighted_iou : float
        Recall and IoU, with each class weighted by its true pixels.
    miou_by_rule : dict
        mIoU under each rule for `absent` classes.
    class_names : tuple of str
        The C classes, in the order of every array here.
    iou, dice, precision, recall, accuracy : ndarray
        Each class's scores.
    true_pixels, void_predictions : ndarray
        Each class's pixels in the truth, and those of them that were predicted as void.
    confusion : ndarray
        int64 (C, C), with a row for each true class.
    dataset, ignore_index, excluded, absent
        The settings. `excluded` has the numbers of the classes that are left out of the means.
    void_pixels : int
        The pixels that were dropped because their truth is void.
    black_and_white : tuple of str
        The sides, "truth" and "pred", on which 255 was read as class 1.
    label_shift : int
        1 or -1 if adding it to the predictions would cure a score near zero, and else 0.
    images : int or None
        How many were scored. This and the next three need a folder, or `per_image=True`.
    miou_i, miou_c : float or None
        IoU averaged over each image's true classes and then over images, and the reverse.
    worst : tuple of ImageScore
        The eight images with the lowest mIoU.
    per_image : tuple of ImageScore or None
        With `per_image=True`, every image.
    mean_boundary_iou, boundary_iou
        With `boundary=True`, Boundary IoU: its mean, and each class's.
    mean_case_dice, mean_hd95, mean_assd, mean_nsd, mean_hd, mean_hd_percentile : float or None
        With `surface=True`, means over each case's classes and then over the cases.
    case_dice, hd95, assd, nsd, hd, hd_percentile : ndarray or None
        Their means over the cases, for each class or region. The last needs a `percentile`.
    convention, cases
        Whose definitions the distances follow, and a `CaseScores` with every case's scores.
    category_names, category_miou, category_iou
        Cityscapes' categories, their mean IoU, and the IoU of each.
    iiou, category_iiou, iiou_by_class, iiou_by_category
        Cityscapes' instance-weighted IoU, if the truth has instance files: the means over classes
        and over categories, and the score of each.
    pred_ids : str or None
        Whether a dataset's predicted files were read as "label" ids or as "train" ids.
    predictions_without_truth : int
        The predicted files that were not scored.
    paired_by : dict or None
        How each side's files are named, if they differ.
    resized, read_from_alpha, thresholded : int
        How many predictions were resized, and how many files of either side were read so.
    interval, difference : Interval or None
        From the command's `--bootstrap` and `--baseline`: mIoU, and mIoU less the baseline's.
    method : str or None
        The model's name: that of its folder, or its key in a comparison.
    palette : list or None
        Each class's red, green and blue, if the dataset or the colour table gives them.
    read_masks : callable or None
        Reads the files of an `ImageScore` again. Returns the prediction and the truth as classes,
        with C for void.

    Examples
    --------
    >>> import regionkit as rk
    >>> meter = rk.SemanticMeter(2)
    >>> meter.update([0, 1, 1, 0], [0, 0, 1, 255])
    >>> result = meter.result()
    >>> result.miou, result.recall.tolist(), result.void_pixels
    (0.5, [0.5, 1.0], 1)
    """

    miou: float
    pixel_accuracy: float
    mean_accuracy: float
    mean_dice: float
    mean_precision: float
    mean_recall: float
    frequency_weighted_iou: float
    miou_by_rule: dict[Absent, float]

    class_names: tuple[str, ...]
    iou: Array
    dice: Array
    precision: Array
    recall: Array
    accuracy: Array
    true_pixels: Array
    void_predictions: Array
    confusion: Array

    dataset: str | None
    ignore_index: int | None
    excluded: tuple[int, ...]
    absent: Absent
    void_pixels: int
    black_and_white: tuple[Side, ...]
    label_shift: int

    images: int | None = None
    miou_i: float | None = None
    miou_c: float | None = None
    worst: tuple[ImageScore, ...] = ()
    per_image: tuple[ImageScore, ...] | None = None

    mean_boundary_iou: float | None = None
    boundary_iou: Array | None = None

    mean_case_dice: float | None = None
    mean_hd95: float | None = None
    mean_assd: float | None = None
    mean_nsd: float | None = None
    mean_hd: float | None = None
    mean_hd_percentile: float | None = None
    case_dice: Array | None = None
    hd95: Array | None = None
    assd: Array | None = None
    nsd: Array | None = None
    hd: Array | None = None
    hd_percentile: Array | None = None
    convention: str | None = None
    cases: CaseScores | None = None

    category_names: tuple[str, ...] = ()
    category_miou: float | None = None
    category_iou: Array | None = None
    iiou: float | None = None
    category_iiou: float | None = None
    iiou_by_class: Array | None = None
    iiou_by_category: Array | None = None

    pred_ids: str | None = None
    predictions_without_truth: int = 0
    paired_by: dict[str, str] | None = None
    resized: int = 0
    read_from_alpha: int = 0
    thresholded: int = 0
    interval: Interval | None = None
    difference: Interval | None = None
    method: str | None = field(default=None, compare=False)
    palette: list[tuple[int, int, int]] | None = field(default=None, compare=False)
    read_masks: Callable[[ImageScore | ImageFiles], tuple[Array, Array]] | None = field(
        default=None, repr=False, compare=False
    )

    def __repr__(self) -> str:
        shown = "miou", "pixel_accuracy", "mean_accuracy", "mean_dice"
        shown = ("mean_case_dice", "mean_hd95", "mean_assd", "mean_nsd") if self.cases else shown
        return f"SemanticResult({', '.join(f'{x}={getattr(self, x):.5f}' for x in shown)})"

    def to_dict(self) -> dict[str, Any]:
        """Convert the fields to strict JSON values.

        Returns
        -------
        dict
            Each field but `method`, `palette` and `read_masks`, with None for NaN. Above 2,000
            classes, `confusion` has only the cells that are not zero: `truth`, `pred` and `pixels`.
        """
        if len(self.confusion) <= MAX_DENSE_CLASSES:
            return super().to_dict()
        truth, pred = np.nonzero(self.confusion)
        cells: Any = {"truth": truth, "pred": pred, "pixels": self.confusion[truth, pred]}
        return Result.to_dict(replace(self, confusion=cells))

    def to_scalars(self, prefix: str = "", *, per_class: bool = False) -> dict[str, float]:
        """List the scores as a logger takes them, such as Lightning's `log_dict` or `wandb.log`.

        Parameters
        ----------
        prefix
            Goes before each key, such as "val/".
        per_class
            Add each class's scores, under keys such as "iou/road".

        Returns
        -------
        dict
            From the fields' names to numbers. An absent class has NaN, so the keys never change.
        """
        scalars = {}
        for score in SCORES:
            if (value := getattr(self, score.field)) is None:
                continue
            if score.per == "dataset":
                scalars[prefix + score.field] = float(value)
            elif per_class:
                names = self.distinct_names(score.per)
                keys = (f"{prefix}{score.field}/{name}" for name in names)
                scalars |= dict(zip(keys, value.tolist(), strict=True))
        return scalars

    def distinct_names(self, per: str = "class") -> Sequence[str]:
        """Name the classes, categories or regions. Those that share a name also get numbers."""
        if per == "region" and self.cases:
            return self.cases.class_names
        return self.category_names if per == "category" else distinct(self.class_names)

    def confusions(self, count: int = 5) -> Table:
        """Return the `count` pairs of a true and a wrong class that cover the most pixels."""
        truth, pred = np.nonzero(self.confusion)
        truth, pred = truth[truth != pred], pred[truth != pred]
        pixels, names = self.confusion[truth, pred], self.class_names
        shares = (pixels / self.true_pixels[truth]).tolist()
        rows = [
            (names[truth[at]], names[pred[at]], int(pixels[at]), shares[at])
            for at in np.argsort(-pixels, kind="stable")[:count]
        ]
        return Table("Commonest confusions", ["Class", "Taken for", "Pixels", "Of the class"], rows)

    def tables(self) -> list[Table]:
        """Lay the scores out as `print` shows them.

        Returns
        -------
        list of Table
            The classes, the categories, the confusions, the worst images and, last, the summary.
        """
        return result_tables(self)

    def summary(self) -> dict[str, float]:
        """Return, by label, the scores of the whole dataset and their intervals."""
        return summary_scores(self)

    def counts(self) -> dict[str, int]:
        """Return, by label, the counts of pixels and files that a reader should know of."""
        counts = {
            "Pixels predicted as void": int(self.void_predictions.sum()),
            "Void pixels in the truth": self.void_pixels,
            "Images": self.images,
            **(self.cases.counts() if self.cases else {}),
            "Predictions resized": self.resized,
            "Files read from alpha": self.read_from_alpha,
            "Files thresholded": self.thresholded,
            "Predictions with no truth": self.predictions_without_truth,
        }
        return {label: count for label, count in counts.items() if count}

    def notes(self) -> list[str]:
        """Return sentences on how the input was read and averaged."""
        notes = [f"In the means, {ABSENT_RULES[self.absent]}."]
        if self.excluded:
            notes.append(f"Left out: {', '.join(self.class_names[c] for c in self.excluded)}.")
        if self.cases:
            notes += self.cases.notes()
        if self.pred_ids:
            notes.append(f"Predictions were read as {self.pred_ids} ids.")
        if self.black_and_white:
            notes.append(f"255 was read as class 1 in {' and '.join(self.black_and_white)}.")
        if self.paired_by:
            notes.append("Paired {pred} with {truth}.".format_map(self.paired_by))
        if self.label_shift:
            notes.append(shift_advice(self.label_shift))
        return notes
