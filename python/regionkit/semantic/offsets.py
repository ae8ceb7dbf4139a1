"""Noticing labels that are right but for their numbering."""

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.semantic.conventions import LEAD, clearly_fits_better
from regionkit.semantic.pairs import Pairs
from regionkit.semantic.presets import AMBIGUOUS
from regionkit.semantic.protocol import Protocol


def refuse_label_ids(confusion: Array, protocol: Protocol) -> None:
    """Refuse label ids that were taken for train ids because they stayed within their range."""
    if not (protocol.dataset in AMBIGUOUS and protocol.pred.is_plain and protocol.truth.is_plain):
        return
    truth, pred = np.nonzero(confusion)
    pairs = Pairs(1, np.zeros_like(pred), pred, truth, confusion[truth, pred])
    label_ids = protocol.encoding("truth", "label")
    readings = {
        "pred": protocol._replace(pred=label_ids),
        "truth": protocol._replace(truth=label_ids),
    }
    for side, reading in readings.items():
        if clearly_fits_better(pairs, reading, protocol)[0]:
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
