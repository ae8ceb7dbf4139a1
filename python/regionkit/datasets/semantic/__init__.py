"""Semantic masks in folders."""

from regionkit.datasets.semantic.evaluate import evaluate_semantic

__all__ = ["evaluate_semantic"]
