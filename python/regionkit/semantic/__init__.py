"""Scores for semantic masks: the confusion matrix, mIoU and their relatives."""

from regionkit.semantic.bootstrap import miou_interval
from regionkit.semantic.comparison import SemanticComparison, compare_semantic
from regionkit.semantic.confusion import confusion_matrix, mean_iou
from regionkit.semantic.meter import SemanticMeter
from regionkit.semantic.result import SemanticResult

__all__ = [
    "SemanticComparison",
    "SemanticMeter",
    "SemanticResult",
    "compare_semantic",
    "confusion_matrix",
    "mean_iou",
    "miou_interval",
]
