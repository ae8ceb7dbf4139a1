"""Consensus of crowd boxes."""

from regionkit.consensus.agreement import box_agreement
from regionkit.consensus.agreement_result import BoxAgreement
from regionkit.consensus.boxes import aggregate_boxes
from regionkit.consensus.result import Consensus

__all__ = ["BoxAgreement", "Consensus", "aggregate_boxes", "box_agreement"]
