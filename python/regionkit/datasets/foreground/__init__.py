"""Foreground maps in folders."""

from regionkit.datasets.foreground.evaluate import evaluate_foreground

__all__ = ["evaluate_foreground"]
