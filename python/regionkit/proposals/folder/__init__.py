"""Proposals for a folder of photos: making, exporting and scoring them."""

from regionkit.proposals.folder.propose import export_proposals, propose_regions
from regionkit.proposals.folder.recall import evaluate_proposals
from regionkit.proposals.folder.result import FailedPhotosError

__all__ = ["FailedPhotosError", "evaluate_proposals", "export_proposals", "propose_regions"]
