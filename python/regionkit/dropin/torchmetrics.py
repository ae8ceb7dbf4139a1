"""TorchMetrics' `MulticlassJaccardIndex`: the peer's class, with our counting."""

from typing import Any

import numpy as np
import torch
from torchmetrics import classification

from regionkit._base.arrays import Array, as_array
from regionkit._core import semantic as core
from regionkit.dropin._labels import lenient_cells
from regionkit.semantic.class_axis import best_class
from regionkit.semantic.inputs import classes_and_void, whole_labels
from regionkit.semantic.scores import exact_mean

__all__ = ["MulticlassJaccardIndex"]

STATES = "confmat", "void_predictions"


class MulticlassJaccardIndex(classification.MulticlassJaccardIndex):  # type: ignore[misc]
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
        Has no effect: input is always checked.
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
        self.validate_args = validate_args  # our checks cost nothing, so they are always made
        self.add_state("void_predictions", torch.zeros(count, dtype=torch.long), "sum")

    def update(self, preds: torch.Tensor, target: torch.Tensor) -> None:
        """Add a batch.

        Parameters
        ----------
        preds
            Labels (N, ...), or logits (N, C, ...).
        target
            The true labels (N, ...).
        """
        count, truth = self.num_classes, whole_labels(target, "target")
        is_logits = preds.ndim == truth.ndim + 1
        pred = best_class(preds, 1, count) if is_logits else whole_labels(preds, "preds")
        cells = lenient_cells(pred, truth, count, self.ignore_index)
        _add(self.confmat, cells[:count])
        if np.count_nonzero(misses := cells[count]):
            _add(self.void_predictions, misses)
        self.__dict__["_batch"] = cells  # Module's own __setattr__ is slow

    @torch.jit.unused  # type: ignore[untyped-decorator]
    def forward(self, preds: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
        """Add a batch and return its own score, without the peer's saving and restoring.

        Parameters
        ----------
        preds
            Labels (N, ...), or logits (N, C, ...).
        target
            The true labels (N, ...).

        Returns
        -------
        Tensor
            The score of this batch alone.
        """
        # A subclass may have its own `update` or `compute`.
        if self.dist_sync_on_step or self._is_synced or type(self) is not MulticlassJaccardIndex:
            return super().forward(preds, target)
        # A MetricCollection lets its members share their states, and then calls each one's forward.
        for name in STATES:
            self.__dict__[name] = self.__dict__[name].clone()
        self.update(preds, target)
        score = self.__dict__["_forward_cache"] = self._score(self._batch)
        return score

    def compute(self) -> torch.Tensor:
        """Score all the batches.

        Returns
        -------
        Tensor
            float32: one number, or one for each class.
        """
        matrix, misses = as_array(self.confmat, "confmat"), as_array(self.void_predictions, "state")
        return self._score(np.vstack([matrix, misses, np.zeros((2, len(misses)), np.int64)]))

    def set_dtype(self, dst_type: str | torch.dtype) -> Any:
        """Convert as the peer does, but leave the counts as integers, which stay exact.

        Parameters
        ----------
        dst_type
            The type for any other states.

        Returns
        -------
        MulticlassJaccardIndex
            This metric.
        """
        counts = {name: (getattr(self, name), self._defaults[name]) for name in STATES}
        metric = super().set_dtype(dst_type)
        for name, (state, default) in counts.items():
            self.__dict__[name], self._defaults[name] = state, default
        return metric

    def _score(self, cells: Array) -> torch.Tensor:
        return torch.from_numpy(np.array(self._averaged(cells), np.float32)).to(self.confmat.device)

    def _averaged(self, cells: Array) -> Any:
        if self.average == "macro":
            return exact_mean(core.known_ious(cells, self.ignore_index))
        both, true, _, union = core.areas(cells)
        if self.average in (None, "none"):
            return np.where(union > 0, both / np.maximum(union, 1), self.zero_division)
        if self.ignore_index is not None and 0 <= self.ignore_index < self.num_classes:
            union[self.ignore_index] = 0
        if self.average == "micro":
            return both.sum() / union.sum() if union.any() else self.zero_division
        return (both / np.maximum(union, 1) * true).sum() / true.sum() if true.any() else np.nan


def _add(state: torch.Tensor, counts: Array) -> None:
    if state.is_cpu:
        np.add(totals := state.numpy(), counts, out=totals)
    else:
        state.add_(torch.from_numpy(counts).to(state.device))
