"""Noticing labels that are right but for their numbering: other ids, or a shift by one.

The range of the values cannot tell label ids from train ids: Cityscapes' train ids are all valid
label ids too. So each reading is judged by how well it fits the other side.
"""

from collections.abc import Sequence

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.semantic.cells import SIDES, Side
from regionkit.semantic.encoding import COLOUR, INVALID
from regionkit.semantic.pairs import Pairs
from regionkit.semantic.presets import PRESETS, WITH_OWN_IDS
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
    """Refuse label ids, or classes in another order, that passed because they stayed in range."""
    are_plain = protocol.pred.is_plain and protocol.truth.is_plain
    may_be_label_ids = are_plain and protocol.dataset in WITH_OWN_IDS
    orders = PRESETS[protocol.dataset].other_orders if protocol.dataset else {}
    if not (may_be_label_ids or orders):
        return
    truth, pred = np.nonzero(confusion)
    pairs = Pairs(1, np.zeros_like(pred), pred, truth, confusion[truth, pred])
    plain = protocol.with_ids("pred", None).with_ids("truth", None)
    for side in reversed(SIDES):
        if may_be_label_ids and clearly_fits_better(pairs, plain.with_ids(side, "label"), plain)[0]:
            raise InputError(
                f"{side} looks like label ids of {protocol.dataset}, not train ids: "
                f"give {side}_ids='label' (--{side}-ids label)"
            )
        for name, order in orders.items():
            if clearly_fits_better(pairs, plain.with_ids(side, None, order), plain)[0]:
                raise InputError(
                    f"{side} looks numbered by {name}: give {side}_map "
                    f"(--{side}-map {_spell_map(protocol, side, order)})"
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


def _spell_map(protocol: Protocol, side: Side, order: Sequence[int]) -> str:
    """Return the label map that reads a side's stored values as they are now, then by `order`."""
    new: dict[int, int | str] = {**dict(enumerate(order)), protocol.num_classes: "void"}
    table = sorted(protocol.encoding_of(side).table.items())
    changes = [(old, new[code]) for old, code in table if code in new and old < COLOUR]
    return ",".join(f"{old}:{to}" for old, to in changes if old not in (to, protocol.void))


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
