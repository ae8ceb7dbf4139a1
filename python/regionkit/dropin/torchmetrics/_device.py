"""Counting on a tensor's own device, with torch's operations. `_host` is its twin.

Only a check waits for the device, and it fetches one number.
"""

import torch
from torch import Tensor

from regionkit.dropin.torchmetrics import _host
from regionkit.semantic.cells import VOID_PRED

# Neighbouring pixels mostly share a bin, and a GPU's threads would queue to add to it. So each bin
# has up to this many lanes, which neighbours take in turn.
MAX_LANES = 256


def best_class(scores: Tensor, num_classes: int) -> Tensor:
    """Turn scores (N, C, ...) into labels."""
    return scores.argmax(1)


def binary_labels(
    scores: Tensor, target: Tensor, threshold: float, void: int | None, check: bool
) -> Tensor:
    """Threshold probabilities, or logits if any is outside 0 to 1. NaN stays, to be refused."""
    counted = scores if void is None else scores.masked_fill(target.long() == void, 0)
    is_logits = (counted.clamp(0, 1) != counted).any()
    above = torch.where(is_logits, scores.sigmoid(), scores) > threshold
    return torch.where(scores.isnan(), scores, above) if check else above


def confusion(
    preds: Tensor, target: Tensor, num_classes: int, void: int | None, check: bool
) -> Tensor:
    """Return the cells of `semantic.cells`, of which the last two rows mean nothing here."""
    invalid, side = num_classes, num_classes + 2  # void is the last code
    pred_void = None if void is None or 0 <= void < num_classes else void
    if preds.ndim > target.ndim:
        top, pred = preds.max(1)
        pred = pred.masked_fill_(top.isnan(), invalid) if check else pred
    else:
        pred = _codes(preds, num_classes, pred_void, check)
    cell = pred.add(_codes(target, num_classes, void, check), alpha=side).reshape(1, -1)
    lanes = _empty_lanes(cell, side * side)
    _tally(lanes, cell, cell.new_ones(()))
    table = lanes[0].sum(-1).view(side, side)
    if check and torch.cat([table[invalid], table[:invalid, invalid]]).any():
        # The host says what is wrong.
        return _host.confusion(preds.cpu(), target.cpu(), num_classes, void, check)
    return torch.cat([table[:invalid, :invalid], table[None, :invalid, -1], table[-2:, :invalid]])


def class_areas(cells: Tensor) -> Tensor:
    """Return each class's overlap, true pixels and union."""
    matrix = cells[:VOID_PRED]
    both, true = matrix.diagonal(), matrix.sum(1) + cells[VOID_PRED]
    return torch.stack([both, true, true + matrix.sum(0) - both])


def areas(preds: Tensor, target: Tensor, num_classes: int, first: int) -> tuple[Tensor, ...]:
    """Count, by image and class from `first` on, the pixels in both, in `preds` and in `target`.

    Each side is labels (N, P) or one-hot (N, C, P). A label that is no class fails in torch itself,
    as it does in the peer.
    """
    if preds.ndim == target.ndim == 3:
        preds, target = (preds[:, first:], target[:, first:]) if first else (preds, target)
        return (preds & target).sum(2), preds.sum(2), target.sum(2)
    if preds.ndim == 3:
        both, true, predicted = areas(target, preds, num_classes, first)
        return both, predicted, true
    pred = preds.long()
    lanes, one = _empty_lanes(pred, num_classes, 3), pred.new_ones(())
    _tally(lanes[1], pred, one)
    if target.ndim == 3:
        _tally(lanes[0], pred, target.gather(1, pred[:, None])[:, 0].long())
        return *lanes[:2, :, first:].sum(-1), target[:, first:].sum(2)
    _tally(lanes[0], pred, (pred == target).long())
    _tally(lanes[2], target.long(), one)
    return tuple(lanes[:, :, first:].sum(-1).unbind())


def _codes(labels: Tensor, num_classes: int, void: int | None, check: bool) -> Tensor:
    """Return the classes as they are, `num_classes` for an invalid label, and one more for void."""
    codes = whole = labels.long()
    if check:
        codes = whole.clamp(-1, num_classes).remainder_(num_classes + 1)
    if void is not None:
        codes = codes.masked_fill(whole == void, num_classes + 1)
    if check and labels.is_floating_point():
        codes.masked_fill_(whole != labels, num_classes)
    return codes


def _empty_lanes(codes: Tensor, bins: int, *outer: int) -> Tensor:
    """Return zeros (*outer, N, bins, lanes) for `codes` (N, P), with no more cells than codes."""
    lanes = MAX_LANES
    while lanes > 1 and lanes * bins > codes.shape[1]:
        lanes //= 2
    return codes.new_zeros(*outer, len(codes), bins, lanes)


def _tally(lanes: Tensor, codes: Tensor, weights: Tensor) -> None:
    """Add the `weights` of `codes` (N, P) to `lanes`. `bincount` would wait for the device."""
    width, weights = lanes.shape[-1], weights.expand_as(codes)
    if spare := codes.shape[1] % width:
        lanes.scatter_add_(1, codes[:, None, :spare], weights[:, None, :spare])
        codes, weights = codes[:, spare:], weights[:, spare:]
    shape = len(codes), codes.shape[1] // width, width
    lanes.scatter_add_(1, codes.reshape(shape), weights.reshape(shape))
