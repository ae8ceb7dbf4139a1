"""Boundary IoU (Cheng et al., CVPR 2021). Bands are summed over all images, and then divided."""

from typing import Any, Self

import numpy as np

from regionkit._base.arrays import Array
from regionkit.semantic.boundary import boundary_counts
from regionkit.semantic.masks import Masks, as_classes
from regionkit.semantic.measures.measure import Batch, Measure, Score
from regionkit.semantic.protocol import Protocol
from regionkit.semantic.scores import Areas, ratio


class BoundaryIoU(Measure):
    """IoU within a band along the inside of each class's outline."""

    name = "boundary"
    needs = "masks"
    summary = "Boundary IoU"
    scores = (
        Score("mean_boundary_iou", "Boundary IoU"),
        Score("boundary_iou", "Boundary IoU", "class"),
    )

    def __init__(self, protocol: Protocol, keep_images: bool) -> None:
        self.protocol = protocol
        self._counts = np.zeros((2, protocol.num_classes), np.int64)

    def of_masks(self, masks: Masks) -> Array:
        """Count each class's intersection and union of bands."""
        count = self.protocol.num_classes
        return boundary_counts(*as_classes(masks, self.protocol), count, ignore_index=count)

    def add(self, batch: Batch) -> None:
        """Add the images' counts."""
        self._counts += sum(image.measured[batch.white][self.name] for image in batch.images)

    def merge(self, other: Self) -> None:
        """Add another meter's counts."""
        self._counts += other._counts

    def fields(self, areas: Areas) -> dict[str, Any]:
        """Return each class's score, and their mean."""
        scores = ratio(*self._counts)
        return {"boundary_iou": scores, "mean_boundary_iou": areas.mean(scores)}
