"""Semantic masks in folders."""

from regionkit.semantic.folder.evaluate import evaluate_semantic

__all__ = ["evaluate_semantic"]
