"""Hugging Face evaluate's `mean_iou` metric."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from regionkit._base.arrays import Array, ArrayLike
from regionkit._base.checks import one_of
from regionkit._base.errors import InputError
from regionkit.semantic.encoding import plain_encoding
from regionkit.semantic.inputs import classes_and_void, label_pair, whole_labels
from regionkit.semantic.pairs import count_pairs, merged
from regionkit.semantic.scores import mean, ratio

__all__ = ["MeanIoU", "load", "mean_iou"]

# Counts are merged this often, so that memory does not grow with the number of batches.
MAX_WAITING = 256


def load(path: str) -> "MeanIoU":
    """Make a new metric.

    Parameters
    ----------
    path
        The metric's name. Only "mean_iou" is offered.

    Returns
    -------
    MeanIoU
        The metric, with nothing added.

    Examples
    --------
    >>> from regionkit.dropin import evaluate
    >>> metric = evaluate.load("mean_iou")
    >>> float(metric.compute([[0, 1, 1]], [[0, 0, 1]], num_labels=2)["mean_iou"])
    0.5
    """
    one_of(path, "path", ("mean_iou", "evaluate-metric/mean_iou"))
    return MeanIoU()


class MeanIoU:
    """Counts batches as they are added; `compute` then says what their values mean.

    Examples
    --------
    >>> from regionkit.dropin.evaluate import MeanIoU
    >>> metric = MeanIoU()
    >>> metric.add(prediction=[[0, 1, 1]], reference=[[0, 0, 1]])
    >>> metric.compute(num_labels=2, ignore_index=255)["per_category_iou"].tolist()
    [0.5, 0.5]
    """

    def __init__(self) -> None:
        self._counted: list[Array] = []

    def add(self, *, prediction: ArrayLike, reference: ArrayLike) -> None:
        """Add one image.

        Parameters
        ----------
        prediction, reference
            The predicted and the true labels, of one shape.
        """
        self.add_batch(predictions=[prediction], references=[reference])

    def add_batch(self, *, predictions: ArrayLike, references: ArrayLike) -> None:
        """Add a batch or a list of images, whose sizes may vary.

        Parameters
        ----------
        predictions, references
            The predicted and the true labels of each image.
        """
        self._counted += _count(predictions, references)
        if len(self._counted) > MAX_WAITING:
            self._counted = [merged(np.concatenate(self._counted))]

    def compute(
        self,
        predictions: ArrayLike = None,
        references: ArrayLike = None,
        num_labels: int | None = None,
        ignore_index: int | None = None,
        nan_to_num: float | None = None,
        label_map: Mapping[int, int] | None = None,
        reduce_labels: bool = False,
    ) -> dict[str, Any]:
        """Score what was added, with any images given here, and start afresh.

        Parameters
        ----------
        predictions, references
            More images, as for `add_batch`.
        num_labels
            The classes are 0 to `num_labels - 1`.
        ignore_index
            The void value, whose true pixels are dropped.
        nan_to_num
            A number to give in place of NaN.
        label_map
            From old true labels to new ones.
        reduce_labels
            Turn a true 0 into 255, and lower the other true labels by one.

        Returns
        -------
        dict
            `mean_iou`, `mean_accuracy`, `overall_accuracy`, `per_category_iou` and
            `per_category_accuracy`.
        """
        counted = self._counted
        if predictions is not None or references is not None:
            counted = counted + _count(predictions, references)
        # The peer annotates ignore_index as a bool, and takes False for class 0.
        index = int(ignore_index) if isinstance(ignore_index, bool) else ignore_index
        count, void = classes_and_void(num_labels, index)
        if not counted:
            raise InputError(
                "there is nothing to score: give predictions and references, or add some"
            )
        pred, truth, pixels = np.concatenate(counted).T
        if label_map:
            truth = np.array([label_map.get(value, value) for value in truth.tolist()])
        if reduce_labels:
            truth = np.where((truth == 0) | (truth == 255), 255, truth - 1)
        valid = truth != void
        pred, truth, pixels = pred[valid], truth[valid], pixels[valid]

        if ((pred < 0) | (pred >= count)).any():
            pred = plain_encoding(count, void).decode(pred, "pred", "predictions")
        if ((truth < 0) | (truth >= count)).any():
            plain_encoding(count, void).decode(truth, "truth", "references")
        both = np.bincount(truth, pixels * (pred == truth), count)
        true = np.bincount(truth, pixels, count)
        iou = ratio(both, true + np.bincount(pred, pixels, count)[:count] - both)
        if void is not None and 0 <= void < count:
            iou[void] = np.nan
        accuracy = ratio(both, true)
        scores: dict[str, Any] = {
            "mean_iou": np.float64(mean(iou)),
            "mean_accuracy": np.float64(mean(accuracy)),
            "overall_accuracy": ratio(both.sum(), true.sum())[()],
            "per_category_iou": iou,
            "per_category_accuracy": accuracy,
        }
        self._counted = []
        if nan_to_num is None:
            return scores
        return {name: np.nan_to_num(score, nan=nan_to_num) for name, score in scores.items()}

    def _compute(self, *arguments: Any, **options: Any) -> dict[str, Any]:
        """Score only the images given. Tutorials call this, to get around the peer's slow store."""
        return MeanIoU().compute(*arguments, **options)


def mean_iou(
    results: ArrayLike,
    gt_seg_maps: ArrayLike,
    num_labels: int,
    ignore_index: int | None,
    nan_to_num: float | None = None,
    label_map: Mapping[int, int] | None = None,
    reduce_labels: bool = False,
) -> dict[str, Any]:
    """Score lists of predicted and true masks.

    Parameters
    ----------
    results, gt_seg_maps
        The predicted and the true labels of each image.
    num_labels
        The classes are 0 to `num_labels - 1`.
    ignore_index
        The void value, whose true pixels are dropped.
    nan_to_num
        A number to give in place of NaN.
    label_map
        From old true labels to new ones.
    reduce_labels
        Turn a true 0 into 255, and lower the other true labels by one.

    Returns
    -------
    dict
        `mean_iou`, `mean_accuracy`, `overall_accuracy`, `per_category_iou` and
        `per_category_accuracy`.

    Examples
    --------
    >>> from regionkit.dropin.evaluate import mean_iou
    >>> float(mean_iou([[0, 1, 1]], [[0, 0, 1]], 2, 255)["mean_iou"])
    0.5
    """
    options = num_labels, ignore_index, nan_to_num, label_map, reduce_labels
    return MeanIoU().compute(results, gt_seg_maps, *options)


def _count(predictions: ArrayLike, references: ArrayLike) -> list[Array]:
    if predictions is None or references is None:
        raise InputError("give both predictions and references")
    if len(predictions) != len(references):
        raise InputError(
            f"there are {len(predictions)} predictions for {len(references)} references"
        )
    return [
        count_pairs(
            *label_pair(whole_labels(pred, "predictions"), whole_labels(truth, "references"))
        )
        for pred, truth in zip(predictions, references, strict=True)
    ]
