"""Region proposals: graph segmentation and selective search."""

from regionkit.proposals.recall import proposal_recall
from regionkit.proposals.recall_result import RecallResult
from regionkit.proposals.result import MergeTree, Proposals
from regionkit.proposals.search import selective_search
from regionkit.proposals.segmentation import felzenszwalb
from regionkit.proposals.strategy import Strategy

__all__ = [
    "MergeTree",
    "Proposals",
    "RecallResult",
    "Strategy",
    "felzenszwalb",
    "proposal_recall",
    "selective_search",
]
