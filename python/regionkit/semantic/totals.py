"""From the counts of a whole dataset to its result."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from regionkit._base.arrays import Array
from regionkit._core import semantic as core
from regionkit.semantic.cells import VOID_PRED, copy_matrix
from regionkit.semantic.images import ImageSummary
from regionkit.semantic.protocol import Protocol
from regionkit.semantic.result import SemanticResult
from regionkit.semantic.scores import ABSENT_RULES, class_mean, mean, ratio


class Totals(NamedTuple):
    """Integer counts, summed over all the data before anything is divided."""

    protocol: Protocol
    cells: Array
    images: ImageSummary | None
    bands: Array | None

    def result(self, **extra: Any) -> SemanticResult:
        """Work out every score. `extra` gives further fields."""
        protocol, count = self.protocol, self.protocol.num_classes
        correct, true, predicted, union = core.areas(self.cells)
        is_void = ~protocol.is_counted(np.arange(count))
        predicted[is_void] = union[is_void] = 0
        averaged = protocol.averaged()

        def average(scores: Array) -> float:
            return class_mean(scores, true, averaged, protocol.absent)

        iou = ratio(correct, union)
        dice = ratio(2 * correct, true + predicted)
        precision, recall = ratio(correct, predicted), ratio(correct, true)
        weighed = averaged & (true > 0)
        return SemanticResult(
            miou=average(iou),
            pixel_accuracy=_share(int(correct.sum()), int(true.sum())),
            mean_accuracy=average(recall),
            mean_dice=average(dice),
            mean_precision=average(precision),
            mean_recall=average(recall),
            frequency_weighted_iou=_share(math.fsum((true * iou)[weighed]), true[weighed].sum()),
            miou_by_rule={rule: class_mean(iou, true, averaged, rule) for rule in ABSENT_RULES},
            class_names=protocol.names,
            iou=iou,
            dice=dice,
            precision=precision,
            recall=recall,
            accuracy=recall,
            true_pixels=true,
            void_predictions=self.cells[VOID_PRED].copy(),
            confusion=copy_matrix(self.cells),
            dataset=protocol.dataset,
            ignore_index=protocol.void,
            excluded=protocol.excluded,
            absent=protocol.absent,
            **self._image_fields(),
            **self._boundary_fields(average),
            **self._category_fields(true + predicted),
            **extra,
        )

    def _image_fields(self) -> dict[str, Any]:
        if self.images is None:
            return {}
        miou_i, miou_c = self.images.means()
        return {
            "images": self.images.count,
            "miou_i": miou_i,
            "miou_c": miou_c,
            "worst": tuple(self.images.worst),
            "per_image": None if self.images.kept is None else tuple(self.images.kept),
        }

    def _boundary_fields(self, average: Callable[[Array], float]) -> dict[str, Any]:
        if self.bands is None:
            return {}
        scores = ratio(*self.bands)
        return {"boundary_iou": scores, "mean_boundary_iou": average(scores)}

    def _category_fields(self, true_and_predicted: Array) -> dict[str, Any]:
        if not (categories := self.protocol.categories):
            return {}
        groups = categories.values()
        correct = np.array([self.cells[np.ix_(group, group)].sum() for group in groups])
        both_sides = np.array([true_and_predicted[group].sum() for group in groups])
        iou = ratio(correct, both_sides - correct)
        return {
            "category_names": tuple(categories),
            "category_iou": iou,
            "category_miou": mean(iou),
        }


def _share(part: float, whole: int) -> float:
    return part / int(whole) if whole else math.nan
