"""Score, propose and agree on image regions."""

from typing import TYPE_CHECKING

from regionkit._base.lazy import lazy_exports
from regionkit.consensus import BoxAgreement, Consensus, aggregate_boxes, box_agreement
from regionkit.consensus.masks import MaskConsensus, aggregate_masks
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
    SemanticComparison,
    SemanticMeter,
    SemanticResult,
    compare_semantic,
    confusion_matrix,
    mean_iou,
    miou_interval,
)
from regionkit.semantic.surfaces import SurfaceDistances, surface_distances

# What reads files needs Pillow, so it is imported on first use.
if TYPE_CHECKING:
    from regionkit.consensus.folder import merge_masks
    from regionkit.foreground.folder import evaluate_foreground
    from regionkit.foreground.video import VideoResult, evaluate_video
    from regionkit.proposals.folder import (
        FailedPhotosError,
        RankingFit,
        evaluate_proposals,
        export_proposals,
        fit_ranking,
        propose_regions,
    )
    from regionkit.proposals.formats import read_proposals
    from regionkit.proposals.formats.annotations import read_annotations
    from regionkit.semantic.folder import evaluate_semantic
else:
    __getattr__, __dir__ = lazy_exports(
        globals(),
        VideoResult="regionkit.foreground.video",
        evaluate_video="regionkit.foreground.video",
        merge_masks="regionkit.consensus.folder",
        RankingFit="regionkit.proposals.folder",
        fit_ranking="regionkit.proposals.folder",
        FailedPhotosError="regionkit.proposals.folder",
        evaluate_foreground="regionkit.foreground.folder",
        evaluate_proposals="regionkit.proposals.folder",
        evaluate_semantic="regionkit.semantic.folder",
        export_proposals="regionkit.proposals.folder",
        propose_regions="regionkit.proposals.folder",
        read_annotations="regionkit.proposals.formats.annotations",
        read_proposals="regionkit.proposals.formats",
    )

__version__ = "0.2.0"

__all__ = [
    "BoxAgreement",
    "Consensus",
    "FailedPhotosError",
    "ForegroundComparison",
    "ForegroundMeter",
    "ForegroundResult",
    "MaskConsensus",
    "MergeTree",
    "Proposals",
    "RankingFit",
    "RecallResult",
    "SemanticComparison",
    "SemanticMeter",
    "SemanticResult",
    "Strategy",
    "SurfaceDistances",
    "VideoResult",
    "aggregate_boxes",
    "aggregate_masks",
    "box_agreement",
    "compare_semantic",
    "confusion_matrix",
    "e_measure",
    "evaluate_foreground",
    "evaluate_proposals",
    "evaluate_semantic",
    "evaluate_video",
    "export_proposals",
    "felzenszwalb",
    "fit_ranking",
    "mean_iou",
    "merge_masks",
    "miou_interval",
    "proposal_recall",
    "propose_regions",
    "read_annotations",
    "read_proposals",
    "selective_search",
    "surface_distances",
]
