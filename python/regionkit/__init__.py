"""Score, propose and agree on image regions."""

from typing import TYPE_CHECKING

from regionkit._lazy import lazy_exports
from regionkit.consensus import *  # noqa: F403
from regionkit.foreground import *  # noqa: F403
from regionkit.proposals import *  # noqa: F403
from regionkit.proposals.recall import RecallResult, proposal_recall  # noqa: F401
from regionkit.semantic import *  # noqa: F403

if not TYPE_CHECKING:
    __getattr__ = lazy_exports(
        evaluate_semantic="regionkit.datasets.semantic",
        evaluate_foreground="regionkit.datasets.foreground",
        propose_regions="regionkit.datasets.proposals",
        export_proposals="regionkit.datasets.proposals",
        FailedPhotosError="regionkit.datasets.proposal_run",
        evaluate_proposals="regionkit.datasets.recall",
        read_proposals="regionkit.io.proposals",
        read_annotations="regionkit.io.annotations",
    )
