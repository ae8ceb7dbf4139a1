"""Proposal files in other tools' formats, and the store that long runs write."""

from regionkit.proposals.formats.files import read_proposals
from regionkit.proposals.formats.record import PhotoProposals

__all__ = ["PhotoProposals", "read_proposals"]
