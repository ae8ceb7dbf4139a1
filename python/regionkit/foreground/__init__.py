"""Scores for foreground maps: E-measure and its family."""

__all__: list[str] = []
