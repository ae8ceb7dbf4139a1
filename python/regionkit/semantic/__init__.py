"""Scores for semantic masks: the confusion matrix, mIoU and their relatives."""

__all__: list[str] = []
