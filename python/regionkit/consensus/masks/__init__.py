"""Merging several people's masks of one image."""

from regionkit.consensus.masks.aggregate import aggregate_masks
from regionkit.consensus.masks.result import MaskConsensus

__all__ = ["MaskConsensus", "aggregate_masks"]
