"""The metrics of `torchmetrics.segmentation`, which score each image by itself."""

from torch import Tensor
from torchmetrics import Metric, segmentation

from regionkit._base.errors import InputError
from regionkit.dropin.torchmetrics._bases import counter_for


class MeanIoU(segmentation.MeanIoU):  # type: ignore[misc]
    """The mean IoU of each class in each image. This is not the mIoU of a dataset's benchmark.

    Parameters
    ----------
    num_classes
        The classes are 0 to `num_classes - 1`. None takes their number from a one-hot side.
    include_background
        Whether class 0 is scored.
    per_class
        Give a score for each class, or -1 for one that never occurs.
    input_format
        "index" for labels (N, ...), "one-hot" for (N, C, ...), in which floats are logits, or
        "mixed" for one of each.
    **kwargs
        The options of `torchmetrics.Metric`.

    Examples
    --------
    >>> import torch
    >>> from regionkit.dropin.torchmetrics import MeanIoU
    >>> metric = MeanIoU(num_classes=2, input_format="index")
    >>> metric(torch.tensor([[[0, 1, 1]]]), torch.tensor([[[0, 0, 1]]]))
    tensor(0.5000)
    """

    def update(self, preds: Tensor, target: Tensor) -> None:
        """Add a batch.

        Parameters
        ----------
        preds, target
            Images as `input_format` says. Labels with fewer than three axes are one image.
        """
        if not self._is_initialized:  # the peer finds the classes, and makes its states
            super().update(preds[:0], target[:0])
        if self.input_format != "one-hot" and min(preds.ndim, target.ndim) < 3:
            preds, target = (side[(None,) * (3 - side.ndim)] for side in (preds, target))
        both, predicted, true = _areas(self, preds, target)
        union, over = predicted + true - both, 0 if self.per_class else (0, 1)
        self.score.add_((both / union).nansum(over))
        self.num_batches.add_(union.count_nonzero(over))


class DiceScore(segmentation.DiceScore):  # type: ignore[misc]
    """The Dice score.

    Parameters
    ----------
    num_classes
        The classes are 0 to `num_classes - 1`.
    include_background
        Whether class 0 is scored.
    average
        "macro", "micro" or "weighted" over the classes; None or "none" gives each one's score.
    aggregation_level
        "samplewise" averages the images' scores, and "global" adds up their pixels first.
    input_format
        "index" for labels (N, ...), "one-hot" for (N, C, ...), in which floats are logits, or
        "mixed" for one of each.
    **kwargs
        The options of `torchmetrics.Metric`.

    Examples
    --------
    >>> import torch
    >>> from regionkit.dropin.torchmetrics import DiceScore
    >>> metric = DiceScore(num_classes=2, input_format="index")
    >>> metric(torch.tensor([[0, 1, 1]]), torch.tensor([[0, 0, 1]]))
    tensor(0.6667)
    """

    def update(self, preds: Tensor, target: Tensor) -> None:
        """Add a batch.

        Parameters
        ----------
        preds, target
            Images as `input_format` says.
        """
        both, predicted, true = _areas(self, preds, target)
        self.numerator.append(2 * both)
        self.denominator.append(predicted + true)
        self.support.append(true)


def _areas(metric: Metric, preds: Tensor, target: Tensor) -> tuple[Tensor, ...]:
    """Count each scored class's pixels (N, C) in both sides, in `preds` and in `target`."""
    form, counter = metric.input_format, counter_for(preds, target)
    has_classes = [
        form == "one-hot" or a.ndim > b.ndim for a, b in ((preds, target), (target, preds))
    ]
    count = preds.shape[1] if form == "one-hot" and preds.ndim > 1 else metric.num_classes
    _check_shapes(preds, target, form, count)
    sides = []
    for side, has_axis in zip((preds, target), has_classes, strict=True):
        if has_axis and side.is_floating_point():
            if count == 1:
                raise InputError("one channel of floats has no best class: threshold it first")
            sides.append(counter.best_class(side, count).flatten(1))
        elif side.is_floating_point():
            raise InputError(f"labels must be integers, not {side.dtype}")
        else:
            sides.append(side.flatten(1 + has_axis))
    first = 0 if metric.include_background or count == 1 else 1
    return tuple(counter.areas(*sides, count, first))


def _check_shapes(preds: Tensor, target: Tensor, form: str, count: int) -> None:
    shorter, longer = sorted((preds.shape, target.shape), key=len)
    expected = (*shorter[:1], count, *shorter[1:]) if form == "mixed" else shorter
    if longer != expected or len(longer) < (2 if form == "index" else 3):
        raise InputError(
            f"preds has shape {tuple(preds.shape)} and target has shape {tuple(target.shape)}, "
            f'which does not fit input_format="{form}" with {count} classes'
        )
