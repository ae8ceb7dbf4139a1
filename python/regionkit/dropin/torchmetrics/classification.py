"""The metrics of `torchmetrics.classification` that segmentation uses."""

from typing import Any

from torch import Tensor
from torchmetrics import classification

from regionkit.dropin.torchmetrics._bases import Counts, Jaccard, counter_for, shaped_like
from regionkit.semantic.inputs import classes_and_void


class MulticlassConfusionMatrix(Counts, classification.MulticlassConfusionMatrix):  # type: ignore[misc]
    """Counts by true class (rows) and predicted class, for labels or for logits along axis 1.

    Parameters
    ----------
    num_classes
        The classes are 0 to `num_classes - 1`.
    ignore_index
        The void value. Void truth is dropped, and a void prediction has no column.
    normalize
        Divide by the sums of the "true" classes, of the "pred" classes, or of "all".
    validate_args
        False spares a GPU the checks of the labels. On the CPU they are always made.
    **kwargs
        The options of `torchmetrics.Metric`.

    Examples
    --------
    >>> import torch
    >>> from regionkit.dropin.torchmetrics import MulticlassConfusionMatrix
    >>> MulticlassConfusionMatrix(2)(torch.tensor([0, 1, 1]), torch.tensor([0, 0, 1])).tolist()
    [[1, 1], [0, 1]]
    """

    def __init__(
        self,
        num_classes: int,
        ignore_index: int | None = None,
        normalize: str | None = None,
        validate_args: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(*classes_and_void(num_classes, ignore_index), normalize, True, **kwargs)
        self.validate_args = validate_args
        self._add_void_state()


class MulticlassJaccardIndex(Jaccard, classification.MulticlassJaccardIndex):  # type: ignore[misc]
    """IoU for class labels, or for float logits with the classes along axis 1.

    Parameters
    ----------
    num_classes
        The classes are 0 to `num_classes - 1`.
    average
        "macro", "micro" or "weighted"; None or "none" gives each class's score.
    ignore_index
        The void value. Void truth is dropped, and a void prediction is a miss.
    validate_args
        False spares a GPU the checks of the labels. On the CPU they are always made.
    zero_division
        The score of an empty union.
    **kwargs
        The options of `torchmetrics.Metric`.

    Examples
    --------
    >>> import torch
    >>> from regionkit.dropin.torchmetrics import MulticlassJaccardIndex
    >>> metric = MulticlassJaccardIndex(num_classes=2)
    >>> metric.update(torch.tensor([0, 1, 1]), torch.tensor([0, 0, 1]))
    >>> metric.compute()
    tensor(0.5000)
    """

    def __init__(
        self,
        num_classes: int,
        average: str | None = "macro",
        ignore_index: int | None = None,
        validate_args: bool = True,
        zero_division: float = 0,
        **kwargs: Any,
    ) -> None:
        count, void = classes_and_void(num_classes, ignore_index)
        super().__init__(count, average, void, True, zero_division, **kwargs)
        self.validate_args = validate_args
        self._add_void_state()


class BinaryJaccardIndex(Jaccard, classification.BinaryJaccardIndex):  # type: ignore[misc]
    """IoU of class 1, for labels, probabilities or logits of the target's shape.

    Parameters
    ----------
    threshold
        Class 1 is above this probability. A batch with any value outside 0 to 1 holds logits.
    ignore_index
        The void value. Void truth is dropped, and a void prediction is a miss.
    validate_args
        False spares a GPU the checks of the labels. On the CPU they are always made.
    zero_division
        The score of an empty union.
    **kwargs
        The options of `torchmetrics.Metric`.

    Examples
    --------
    >>> import torch
    >>> from regionkit.dropin.torchmetrics import BinaryJaccardIndex
    >>> BinaryJaccardIndex()(torch.tensor([0.2, 0.7, 0.9]), torch.tensor([0, 0, 1]))
    tensor(0.5000)
    """

    average = "binary"

    def __init__(
        self,
        threshold: float = 0.5,
        ignore_index: int | None = None,
        validate_args: bool = True,
        zero_division: float = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(threshold, ignore_index, validate_args, zero_division, **kwargs)
        self._add_void_state()

    def _count(self, preds: Tensor, target: Tensor) -> Tensor:
        preds = shaped_like(preds, target)
        if preds.is_floating_point():
            options = self.threshold, self.ignore_index, self.validate_args
            preds = counter_for(preds, target).binary_labels(preds, target, *options)
        return super()._count(preds, target)


class JaccardIndex(classification.JaccardIndex):  # type: ignore[misc]
    """Makes the IoU metric for a task. For "multilabel" that is the peer's own.

    Parameters
    ----------
    task
        "binary", "multiclass" or "multilabel".
    threshold, num_classes, num_labels, average, ignore_index, validate_args, **kwargs
        Passed to the task's metric, if it takes them.

    Examples
    --------
    >>> from regionkit.dropin.torchmetrics import JaccardIndex
    >>> JaccardIndex("multiclass", num_classes=3)
    MulticlassJaccardIndex()
    """

    def __new__(
        cls,
        task: str,
        threshold: float = 0.5,
        num_classes: int | None = None,
        num_labels: int | None = None,
        average: str | None = "macro",
        ignore_index: int | None = None,
        validate_args: bool = True,
        **kwargs: Any,
    ) -> Any:
        """Let the peer read the task and check the arguments, then make our class in its place."""
        kwargs |= {"ignore_index": ignore_index, "validate_args": validate_args}
        peer = super().__new__(cls, task, threshold, num_classes, num_labels, average, **kwargs)
        if isinstance(peer, classification.BinaryJaccardIndex):
            return BinaryJaccardIndex(threshold, **kwargs)
        if isinstance(peer, classification.MulticlassJaccardIndex):
            return MulticlassJaccardIndex(peer.num_classes, average, **kwargs)
        return peer
