"""Noticing labels that are right but for their numbering: other ids, or a shift by one.

The range of the values cannot tell label ids from train ids: Cityscapes' train ids are all valid
label ids too. So each reading is judged by how well it fits the other side.
"""

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.semantic.cells import SIDES
from regionkit.semantic.encoding import INVALID
from regionkit.semantic.pairs import Pairs
from regionkit.semantic.presets import WITH_OWN_IDS
from regionkit.semantic.protocol import Protocol

# A wrong reading gets a class right by accident now and then, but not this many at once.
MIN_CLASSES = 3
LEAD = 5  # how many times more it must get right than the other


def clearly_fits_better(pairs: Pairs, reading: Protocol, other: Protocol) -> Array:
    """Tell, for each image, whether `reading` alone gets most pixels right in several classes."""
    wins, losses = _wins_and_losses(pairs, reading, other)
    return np.asarray((wins >= MIN_CLASSES) & (wins > LEAD * losses))


def fits_every_class(pairs: Pairs, reading: Protocol, other: Protocol) -> bool:
    """Tell whether `reading` alone fits all of one image's classes, of which it has two or more."""
    wins, losses = _wins_and_losses(pairs, reading, other)
    truth = pairs.where(reading.is_counted(reading.truth.look_up(pairs.truth))).truth
    return bool(not losses[0] and wins[0] == len(np.unique(truth)) > 1)


def refuse_label_ids(confusion: Array, protocol: Protocol) -> None:
    """Refuse label ids that were taken for train ids because they stayed within their range."""
    are_plain = protocol.pred.is_plain and protocol.truth.is_plain
    if not (are_plain and protocol.dataset in WITH_OWN_IDS):
        return
    truth, pred = np.nonzero(confusion)
    pairs = Pairs(1, np.zeros_like(pred), pred, truth, confusion[truth, pred])
    for side in reversed(SIDES):
        if clearly_fits_better(pairs, protocol.with_ids(side, "label"), protocol)[0]:
            raise InputError(
                f"{side} looks like label ids of {protocol.dataset}, not train ids: "
                f"give {side}_ids='label' (--{side}-ids label)"
            )


def label_shift(confusion: Array) -> int:
    """Return 1 or -1 if adding it to the predictions would cure a score near zero, and else 0."""
    for shift in (1, -1) if len(confusion) > 2 else ():
        cured = confusion.diagonal(-shift)
        if cured.sum() > LEAD * confusion.trace():
            true = confusion.sum(1)
            mostly_right = 2 * cured > (true[1:] if shift == 1 else true[:-1])
            if np.count_nonzero(mostly_right) > 1 and 2 * cured.sum() > true.sum():
                return shift
    return 0


def shift_advice(shift: int) -> str:
    """Say what `label_shift` found, and what to do."""
    example = "0:1,1:2" if shift == 1 else "1:0,2:1"
    return (
        f"The score is near zero, but most pixels would be right after a shift by one: the "
        f"predictions are one {'below' if shift == 1 else 'above'} the truth. If the two number "
        f"their classes differently, add {shift} to pred, or give pred_map "
        f"(--pred-map {example},...)."
    )


def _wins_and_losses(pairs: Pairs, reading: Protocol, other: Protocol) -> tuple[Array, Array]:
    """Count, for each image, the classes that only `reading` gets right, and only `other`."""
    leading = pairs.where(pairs.is_leading())
    right, right_otherwise = _is_right(leading, reading), _is_right(leading, other)
    wins = np.bincount(leading.image[right & ~right_otherwise], minlength=pairs.images)
    return wins, np.bincount(leading.image[right_otherwise & ~right], minlength=pairs.images)


def _is_right(pairs: Pairs, reading: Protocol) -> Array:
    truth = reading.truth.look_up(pairs.truth)
    agrees = reading.pred.look_up(pairs.pred) == truth
    return np.asarray(agrees & (truth != INVALID) & reading.is_counted(truth))
