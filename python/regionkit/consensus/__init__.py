"""Consensus of crowd boxes."""

from regionkit.consensus.aggregate import aggregate_boxes
from regionkit.consensus.results import Consensus

__all__ = ["Consensus", "aggregate_boxes"]
