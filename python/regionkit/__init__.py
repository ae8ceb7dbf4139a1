"""Score, propose and agree on image regions."""

from typing import TYPE_CHECKING

from regionkit._lazy import lazy_exports
from regionkit.consensus import Consensus, aggregate_boxes
from regionkit.foreground import ForegroundComparison, ForegroundMeter, ForegroundResult, e_measure
from regionkit.proposals import (
    MergeTree,
    Proposals,
    RecallResult,
    Strategy,
    felzenszwalb,
    proposal_recall,
    selective_search,
)
from regionkit.semantic import (
    SemanticMeter,
    SemanticResult,
    confusion_matrix,
    mean_iou,
    miou_interval,
)

# What reads files needs Pillow, so it is imported on first use.
if TYPE_CHECKING:
    from regionkit.datasets.foreground import evaluate_foreground
    from regionkit.datasets.proposals import (
        FailedPhotosError,
        evaluate_proposals,
        export_proposals,
        propose_regions,
    )
    from regionkit.datasets.semantic import evaluate_semantic
    from regionkit.io.annotations import read_annotations
    from regionkit.io.proposals import read_proposals
else:
    __getattr__, __dir__ = lazy_exports(
        globals(),
        FailedPhotosError="regionkit.datasets.proposals",
        evaluate_foreground="regionkit.datasets.foreground",
        evaluate_proposals="regionkit.datasets.proposals",
        evaluate_semantic="regionkit.datasets.semantic",
        export_proposals="regionkit.datasets.proposals",
        propose_regions="regionkit.datasets.proposals",
        read_annotations="regionkit.io.annotations",
        read_proposals="regionkit.io.proposals",
    )

__all__ = [
    "Consensus",
    "FailedPhotosError",
    "ForegroundComparison",
    "ForegroundMeter",
    "ForegroundResult",
    "MergeTree",
    "Proposals",
    "RecallResult",
    "SemanticMeter",
    "SemanticResult",
    "Strategy",
    "aggregate_boxes",
    "confusion_matrix",
    "e_measure",
    "evaluate_foreground",
    "evaluate_proposals",
    "evaluate_semantic",
    "export_proposals",
    "felzenszwalb",
    "mean_iou",
    "miou_interval",
    "proposal_recall",
    "propose_regions",
    "read_annotations",
    "read_proposals",
    "selective_search",
]
