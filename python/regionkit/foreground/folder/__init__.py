"""Foreground maps in folders."""

from regionkit.foreground.folder.evaluate import evaluate_foreground

__all__ = ["evaluate_foreground"]
