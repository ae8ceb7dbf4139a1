"""Scores for foreground maps: E-measure and its family."""

from regionkit.foreground.binary import e_measure
from regionkit.foreground.comparison import ForegroundComparison
from regionkit.foreground.meter import ForegroundMeter
from regionkit.foreground.result import ForegroundResult

__all__ = ["ForegroundComparison", "ForegroundMeter", "ForegroundResult", "e_measure"]
