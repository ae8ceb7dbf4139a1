"""TorchMetrics' segmentation metrics: the peer's classes, with our counting."""

from regionkit.dropin.torchmetrics.classification import (
    BinaryJaccardIndex,
    JaccardIndex,
    MulticlassConfusionMatrix,
    MulticlassJaccardIndex,
)
from regionkit.dropin.torchmetrics.segmentation import DiceScore, MeanIoU

__all__ = [
    "BinaryJaccardIndex",
    "DiceScore",
    "JaccardIndex",
    "MeanIoU",
    "MulticlassConfusionMatrix",
    "MulticlassJaccardIndex",
]
