"""Cityscapes' instance-weighted IoU (Cordts et al., CVPR 2016).

Each instance's true positives and false negatives are weighted by its class's average size over
its own size. False positives belong to no instance, and keep their plain count.
"""

from typing import Any

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.semantic.measures.measure import Batch, Measure, Score
from regionkit.semantic.pairs import Pairs
from regionkit.semantic.protocol import Protocol
from regionkit.semantic.scores import Areas, mean, ratio

# In pixels, as the benchmark fixes them.
AVERAGE_SIZES = {
    "person": 3462.4756337644,
    "rider": 3930.4788056518,
    "car": 12794.0202738185,
    "truck": 27855.1264367816,
    "bus": 35732.1511111111,
    "train": 67583.7075812274,
    "motorcycle": 6298.7200839748,
    "bicycle": 4672.3249222261,
}
# An instance is stored as 1000 * its label id + its number. Lower values are crowds and stuff.
PER_LABEL = 1000
LAST_LABEL = 33
# These label ids are no class, but the benchmark takes a prediction of one as "vehicle".
CARAVAN_AND_TRAILER = (29, 30)


def check_instance_ids(ids: Array) -> None:
    """Refuse an id beyond those of the last label."""
    if (highest := ids.max()) // PER_LABEL > LAST_LABEL:
        raise InputError(f"holds {highest}, which is no instance id of Cityscapes")


class InstanceIoU(Measure):
    """Weighted true positives, weighted areas and false positives, by class and by category."""

    needs = "instances"
    scores = (
        Score("iiou", "iIoU"),
        Score("category_iiou", "Category iIoU"),
        Score("iiou_by_class", "iIoU", "class"),
        Score("iiou_by_category", "iIoU", "category"),
    )

    def __init__(self, protocol: Protocol, keep_images: bool) -> None:
        self.protocol = protocol
        self._label_ids = protocol.with_ids("truth", "label").truth
        self._sizes = np.array([AVERAGE_SIZES.get(name, 0) for name in protocol.names] + [0])
        groups = protocol.categories.values()
        lengths = [*map(len, groups), 1]  # void is a last class, in a last category
        self._category = np.repeat(np.arange(len(lengths)), lengths)
        self._by_class = np.zeros((3, len(self._category)))
        self._by_category = np.zeros((3, len(lengths)))

    def add(self, batch: Batch) -> None:
        """Add false positives from the true classes, and all else from the instance ids."""
        truth = batch.classes.truth
        valid = batch.values._replace(truth=truth).where(truth != self.protocol.num_classes)
        for sums, pred, true in self._levels(valid.pred, valid.truth):
            np.add.at(sums[2], pred, valid.pixels * (pred != true))

        things = Pairs.stack([image.instance_pairs for image in batch.images])
        things = things.where(things.truth > PER_LABEL)
        label = self._label_ids.look_up(things.truth // PER_LABEL)
        ids, instance = np.unique(things.truth, return_inverse=True)
        own_size = things.pixels_by(instance, len(ids))[things.image, instance]
        weighted = things.pixels * (self._sizes[label] / own_size)
        for sums, pred, true in self._levels(things.pred, label):
            np.add.at(sums[0], true, weighted * (pred == true))
            np.add.at(sums[1], true, weighted)

    def fields(self, areas: Areas) -> dict[str, Any]:
        """Return the result's iIoU fields."""
        has_instances = self._sizes > 0
        by_class = _iiou(self._by_class, np.flatnonzero(has_instances))
        by_category = _iiou(self._by_category, self._category[has_instances])
        return {
            "iiou": mean(by_class[areas.averaged]),
            "category_iiou": mean(by_category),
            "iiou_by_class": by_class,
            "iiou_by_category": by_category,
        }

    def _levels(self, pred_values: Array, truth: Array) -> list[tuple[Array, Array, Array]]:
        """Return the sums, the predictions and the truth: as classes, and then as categories."""
        pred = self.protocol.pred.look_up(pred_values)
        category = self._category[pred]
        if self.protocol.pred == self._label_ids:
            vehicle = list(self.protocol.categories).index("vehicle")
            category[np.isin(pred_values, CARAVAN_AND_TRAILER)] = vehicle
        return [(self._by_class, pred, truth), (self._by_category, category, self._category[truth])]


def _iiou(sums: Array, scored: Array) -> Array:
    scores = np.full(sums.shape[1] - 1, np.nan)
    scores[scored] = ratio(sums[0], sums[1] + sums[2])[scored]
    return scores
