"""F of a dataset's mean precision and mean recall, which some tools report as max F."""

import numpy as np

from regionkit._base.arrays import Array
from regionkit.foreground.measures.measure import CurveMeasure, Protocol, Values


class _FOfMeans(CurveMeasure):
    shape = (0,)  # it needs nothing from an image but precision and recall

    def combine(self, means: Values, protocol: Protocol) -> Array:
        precision, recall, weight = means["precision"], means["recall"], protocol.f_beta_squared
        below = weight * precision + recall
        return np.asarray((1 + weight) * precision * recall / np.where(below, below, 1))


F_OF_MEANS = _FOfMeans(
    "f_of_means", "F of means", lambda _: np.empty(0), needs=("precision", "recall")
)
