"""Consensus of crowd boxes."""

from regionkit.consensus.boxes import aggregate_boxes
from regionkit.consensus.result import Consensus

__all__ = ["Consensus", "aggregate_boxes"]
