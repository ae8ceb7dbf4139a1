"""The scores that are read off the confusion matrix of all the images."""

import math
from typing import Any

import numpy as np

from regionkit.semantic.measures.measure import Measure, Score
from regionkit.semantic.scores import ABSENT_RULES, Areas, class_mean, mean, ratio


class IoU(Measure):
    """Intersection over union, or the Jaccard index."""

    scores = Score("miou", "mIoU"), Score("iou", "IoU", "class")

    def fields(self, areas: Areas) -> dict[str, Any]:
        """Return each class's IoU, and their mean under each rule for absent classes."""
        iou = ratio(areas.correct, areas.union)
        by_rule = {rule: class_mean(iou, areas.true, areas.averaged, rule) for rule in ABSENT_RULES}
        return {"iou": iou, "miou": by_rule[areas.absent], "miou_by_rule": by_rule}


class CategoryIoU(Measure):
    """IoU of a dataset's groups of classes, within which a confusion is no error."""

    scores = Score("category_miou", "Category mIoU"), Score("category_iou", "IoU", "category")

    def fields(self, areas: Areas) -> dict[str, Any]:
        """Return each category's IoU and their mean, if the dataset has categories."""
        if not (categories := self.protocol.categories):
            return {}
        groups = categories.values()
        correct = np.array([areas.cells[np.ix_(group, group)].sum() for group in groups])
        both_sides = np.array([(areas.true + areas.predicted)[group].sum() for group in groups])
        iou = ratio(correct, both_sides - correct)
        return {"category_names": (*categories,), "category_iou": iou, "category_miou": mean(iou)}


class PixelRates(Measure):
    """Dice, precision, recall (which is a class's accuracy), and two means weighted by pixels."""

    scores = (
        Score("frequency_weighted_iou", "Frequency-weighted IoU", is_headline=False),
        Score("mean_dice", "Mean Dice", is_headline=False),
        Score("mean_accuracy", "Mean accuracy"),
        Score("pixel_accuracy", "Pixel accuracy"),
        Score("dice", "Dice", "class", is_headline=False),
        Score("precision", "Precision", "class", is_headline=False),
        Score("recall", "Recall", "class", is_headline=False),
    )

    def fields(self, areas: Areas) -> dict[str, Any]:
        """Return each rate for each class, and its mean."""
        correct, true = areas.correct, areas.true
        recall = ratio(correct, true)
        by_class = {
            "dice": ratio(2 * correct, true + areas.predicted),
            "precision": ratio(correct, areas.predicted),
            "recall": recall,
            "accuracy": recall,
        }
        weighed = areas.averaged & (true > 0)
        weighted_iou = math.fsum((true * ratio(correct, areas.union))[weighed])
        return by_class | {
            **{f"mean_{name}": areas.mean(scores) for name, scores in by_class.items()},
            "pixel_accuracy": _share(int(correct.sum()), int(true.sum())),
            "frequency_weighted_iou": _share(weighted_iou, int(true[weighed].sum())),
        }


def _share(part: float, whole: int) -> float:
    return part / whole if whole else math.nan
