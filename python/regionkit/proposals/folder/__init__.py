"""Proposals for a folder of photos: making, exporting and scoring them."""

from regionkit.proposals.folder.account import FailedPhotosError
from regionkit.proposals.folder.propose import export_proposals, propose_regions
from regionkit.proposals.folder.recall import evaluate_proposals

__all__ = ["FailedPhotosError", "evaluate_proposals", "export_proposals", "propose_regions"]
