"""Telling label ids from train ids by how well each reading fits the other side.

The range of the values cannot settle it: Cityscapes' train ids are all valid label ids too.
"""

import numpy as np

from regionkit._arrays import Array
from regionkit.semantic.encoding import STRAY
from regionkit.semantic.pairs import Pairs
from regionkit.semantic.protocol import Protocol

# A wrong reading gets a class right by accident now and then, but not this many at once.
FEWEST_CLASSES = 3
LEAD = 5


def clearly_fits_better(pairs: Pairs, reading: Protocol, other: Protocol) -> Array:
    """Tell, for each image, whether `reading` alone gets most pixels right in several classes."""
    values, truth = np.unique(pairs.truth, return_inverse=True)
    areas = pairs.pixels_by(truth, len(values))
    leading = pairs.where(2 * pairs.pixels > areas[pairs.image, truth])
    right, right_otherwise = _is_right(leading, reading), _is_right(leading, other)
    wins = np.bincount(leading.image[right & ~right_otherwise], minlength=pairs.images)
    losses = np.bincount(leading.image[right_otherwise & ~right], minlength=pairs.images)
    return np.asarray((wins >= FEWEST_CLASSES) & (wins > LEAD * losses))


def _is_right(pairs: Pairs, reading: Protocol) -> Array:
    truth = reading.truth.look_up(pairs.truth)
    agrees = reading.pred.look_up(pairs.pred) == truth
    return np.asarray(agrees & (truth != STRAY) & reading.is_counted(truth))
