"""Region proposals: graph segmentation and selective search."""

from regionkit.proposals.recall import RecallResult, proposal_recall
from regionkit.proposals.search import Proposals, selective_search
from regionkit.proposals.segmentation import felzenszwalb

__all__ = ["Proposals", "RecallResult", "felzenszwalb", "proposal_recall", "selective_search"]
