"""What the classes that keep a confusion matrix share. Each comes before the peer's own class."""

from types import ModuleType
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torchmetrics import Metric

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit._core import semantic as core
from regionkit.dropin.torchmetrics import _device, _host
from regionkit.semantic.cells import VOID_PRED
from regionkit.semantic.scores import exact_mean

STATES = "confmat", "void_predictions"


def counter_for(preds: Tensor, target: Tensor) -> ModuleType:
    """Return the module that counts these tensors where they are."""
    return _host if preds.device != target.device or preds.is_cpu else _device


class Counts(Metric):  # type: ignore[misc]
    """Keeps the peer's `confmat`, and beside it the void predictions of each true class."""

    def update(self, preds: Tensor, target: Tensor) -> None:
        """Add a batch.

        Parameters
        ----------
        preds
            Labels (N, ...), or logits (N, C, ...).
        target
            The true labels (N, ...).
        """
        self._add(self._count(preds, target))

    def set_dtype(self, dst_type: str | torch.dtype) -> Any:
        """Convert as the peer does, but leave the counts as integers, which stay exact.

        Parameters
        ----------
        dst_type
            The type for any other states.

        Returns
        -------
        Metric
            This metric.
        """
        counts = {name: (getattr(self, name), self._defaults[name]) for name in STATES}
        metric = super().set_dtype(dst_type)
        for name, (state, default) in counts.items():
            self.__dict__[name], self._defaults[name] = state, default
        return metric

    def _add_void_state(self) -> None:
        self.add_state("void_predictions", torch.zeros_like(self.confmat[0]), "sum")

    def _count(self, preds: Tensor, target: Tensor) -> Tensor:
        count, counter = self.confmat.shape[0], counter_for(preds, target)
        if preds.shape != (*target.shape[:1], count, *target.shape[1:]):
            preds = shaped_like(preds, target)
        cells: Tensor = counter.confusion(
            preds, target, count, self.ignore_index, self.validate_args
        )
        return cells

    def _add(self, cells: Tensor) -> None:
        self.__dict__["_batch"] = cells  # Module's own __setattr__ is slow
        matrix, misses = self.confmat, self.void_predictions
        if cells.is_cpu and matrix.is_cpu:  # NumPy is quicker on so few numbers
            matrix, misses, new = matrix.numpy(), misses.numpy(), cells.numpy()
        else:
            new = cells.to(matrix.device)
        matrix += new[:VOID_PRED]
        misses += new[VOID_PRED]


class Jaccard(Counts):
    """Scores its counts by its `average`, which may also be "binary"."""

    @torch.jit.unused  # type: ignore[untyped-decorator]
    def forward(self, preds: Tensor, target: Tensor) -> Tensor:
        """Add a batch and return its own score, without the peer's saving and restoring.

        Parameters
        ----------
        preds, target
            As for `update`.

        Returns
        -------
        Tensor
            The score of this batch alone.
        """
        # A user's subclass may have its own `update` or `compute`.
        if self.dist_sync_on_step or self._is_synced or Jaccard not in type(self).__bases__:
            return super().forward(preds, target)
        # A MetricCollection lets its members share their states, and then calls each one's forward.
        for name in STATES:
            self.__dict__[name] = self.__dict__[name].clone()
        self.update(preds, target)
        score = self.__dict__["_forward_cache"] = self._score(self._batch)
        return score

    def compute(self) -> Tensor:
        """Score all the batches.

        Returns
        -------
        Tensor
            float32: one number, or one for each class.
        """
        unused = self.confmat.new_zeros(2, self.confmat.shape[0])
        return self._score(torch.cat([self.confmat, self.void_predictions[None], unused]))

    def _score(self, cells: Tensor) -> Tensor:
        if cells.is_cpu:
            both, true, _, union = core.areas(cells.numpy())
        else:  # only these few numbers leave the device
            both, true, union = _device.class_areas(cells).cpu().numpy()
        score = self._averaged(both, true, union)
        return torch.from_numpy(np.array(score, np.float32)).to(self.confmat.device)

    def _averaged(self, both: Array, true: Array, union: Array) -> Any:
        iou = both / np.maximum(union, 1)
        if self.average in (None, "none", "binary"):
            each = np.where(union > 0, iou, self.zero_division)
            return each[1] if self.average == "binary" else each
        if self.ignore_index is not None and 0 <= self.ignore_index < len(union):
            union[self.ignore_index] = 0
        if self.average == "macro":
            return exact_mean(iou[union > 0].tolist())
        if self.average == "micro":
            return both.sum() / union.sum() if union.any() else self.zero_division
        return (iou * true).sum() / true.sum() if true.any() else np.nan


def shaped_like(preds: Tensor, target: Tensor) -> Tensor:
    """Return `preds` in the shape of `target`, if they differ only by axes of length 1."""
    if preds.shape == target.shape:
        return preds
    if preds.squeeze().shape != target.squeeze().shape:
        raise InputError(
            f"preds has shape {tuple(preds.shape)} but target has shape {tuple(target.shape)}; "
            "logits add an axis 1 with a score for each class"
        )
    return preds.reshape(target.shape)
