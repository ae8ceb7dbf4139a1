"""Proposals for a folder of photos: making, exporting and scoring them."""

from regionkit.datasets.proposals.account import FailedPhotosError
from regionkit.datasets.proposals.propose import export_proposals, propose_regions
from regionkit.datasets.proposals.recall import evaluate_proposals

__all__ = ["FailedPhotosError", "evaluate_proposals", "export_proposals", "propose_regions"]
