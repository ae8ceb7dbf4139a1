"""Proposal files in other tools' formats, and the store that long runs write."""

from regionkit.io.proposals.formats import read_proposals
from regionkit.io.proposals.record import PhotoProposals

__all__ = ["PhotoProposals", "read_proposals"]
