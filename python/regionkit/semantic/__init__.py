"""Scores for semantic masks: the confusion matrix, mIoU and their relatives."""

from regionkit.semantic.bootstrap import miou_interval
from regionkit.semantic.confusion import confusion_matrix, mean_iou
from regionkit.semantic.meter import SemanticMeter
from regionkit.semantic.result import SemanticResult

__all__ = ["SemanticMeter", "SemanticResult", "confusion_matrix", "mean_iou", "miou_interval"]
