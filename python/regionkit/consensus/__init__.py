"""Consensus of crowd boxes."""

__all__: list[str] = []
