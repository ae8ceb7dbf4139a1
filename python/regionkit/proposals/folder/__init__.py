"""Proposals for a folder of photos: making, exporting and scoring them, and fitting their order."""

from regionkit.proposals.folder.fit import fit_ranking
from regionkit.proposals.folder.fit_result import RankingFit
from regionkit.proposals.folder.propose import export_proposals, propose_regions
from regionkit.proposals.folder.recall import evaluate_proposals
from regionkit.proposals.folder.result import FailedPhotosError

__all__ = [
    "FailedPhotosError",
    "RankingFit",
    "evaluate_proposals",
    "export_proposals",
    "fit_ranking",
    "propose_regions",
]
