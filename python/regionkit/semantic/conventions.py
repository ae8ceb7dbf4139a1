"""Telling label ids from train ids by how well each reading fits the other side.

The range of the values cannot settle it: Cityscapes' train ids are all valid label ids too.
"""

import numpy as np

from regionkit._base.arrays import Array
from regionkit.semantic.encoding import STRAY
from regionkit.semantic.pairs import Pairs
from regionkit.semantic.protocol import Protocol

# A wrong reading gets a class right by accident now and then, but not this many at once.
MIN_CLASSES = 3
LEAD = 5


def clearly_fits_better(pairs: Pairs, reading: Protocol, other: Protocol) -> Array:
    """Tell, for each image, whether `reading` alone gets most pixels right in several classes."""
    wins, losses = _wins_and_losses(pairs, reading, other)
    return np.asarray((wins >= MIN_CLASSES) & (wins > LEAD * losses))


def fits_every_class(pairs: Pairs, reading: Protocol, other: Protocol) -> bool:
    """The same for one image with too few classes for that: two or more, and all must fit."""
    wins, losses = _wins_and_losses(pairs, reading, other)
    truth = pairs.where(reading.is_counted(reading.truth.look_up(pairs.truth))).truth
    return bool(not losses[0] and wins[0] == len(np.unique(truth)) > 1)


def _wins_and_losses(pairs: Pairs, reading: Protocol, other: Protocol) -> tuple[Array, Array]:
    """Count, for each image, the classes that only `reading` gets right, and only `other`."""
    leading = pairs.where(pairs.is_leading())
    right, right_otherwise = _is_right(leading, reading), _is_right(leading, other)
    wins = np.bincount(leading.image[right & ~right_otherwise], minlength=pairs.images)
    return wins, np.bincount(leading.image[right_otherwise & ~right], minlength=pairs.images)


def _is_right(pairs: Pairs, reading: Protocol) -> Array:
    truth = reading.truth.look_up(pairs.truth)
    agrees = reading.pred.look_up(pairs.pred) == truth
    return np.asarray(agrees & (truth != STRAY) & reading.is_counted(truth))
