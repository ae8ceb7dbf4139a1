"""Merging a folder of masks for each person."""

from regionkit.consensus.folder.merge import merge_masks
from regionkit.consensus.folder.result import MergedMasks

__all__ = ["MergedMasks", "merge_masks"]
