"""Majority vote and STAPLE in plain NumPy, pixel by pixel. `masks` has shape (people, ...)."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def majority(masks: Array, void: int | None = None) -> Array:
    """Return each pixel's most frequent label; of several, the lowest; void if there is none."""
    labels, said = _one_hot(masks, void)
    votes = said.sum(axis=0)
    merged = labels[votes.argmax(axis=1)]
    if void is not None:
        merged = np.where(votes.any(axis=1), merged, void)
    return np.asarray(merged.reshape(masks.shape[1:]))


def staple(masks: Array, void: int | None = None) -> tuple[Array, Array]:
    """Return P(label) by (..., label), and P(label given) by (person, true label, label given)."""
    labels, said = _one_hot(masks, void)
    votes = said.sum(axis=0)
    prior = _shares(votes.sum(axis=0))

    def counts(truth: Array) -> Array:
        return np.asarray(truth.T @ said)

    def posterior(rates: Array) -> Array:
        factors = said @ rates.transpose(0, 2, 1) + ~said.any(axis=2, keepdims=True)
        likely = prior * factors.prod(axis=0)
        return _shares(np.where(likely.any(axis=1, keepdims=True), likely, votes))

    if len(labels) <= 2:
        rates, tolerance = _shares(counts(_shares(votes))), 1e-7
    else:
        leads = (votes == votes.max(axis=1, keepdims=True)) & (votes > 0)
        is_tied = ((leads.sum(axis=1) > 1) & (votes.sum(axis=1) > 2))[:, None]
        first = counts(_shares(leads) * ~is_tied)
        # In a tie, ITK counts a vote for v as one for v + 1, on a true 0.
        first += (labels == 0)[:, None] * (counts(is_tied) @ (labels[:, None] + 1.0 == labels))
        rates, tolerance = _shares(first, axis=1), 1e-5
    for _ in range(10_000):
        before, rates = rates, _shares(counts(posterior(rates)))
        if np.abs(rates - before).max() < tolerance:
            break
    return posterior(rates).reshape(*masks.shape[1:], -1), rates


def scores(mask: Array, merged: Array, label: int, void: int | None = None) -> list[float]:
    """Return one person's IoU, sensitivity and specificity for one label."""
    judged = mask != void
    drawn, true = mask[judged] == label, merged[judged] == label
    pairs = (drawn & true, drawn | true), (drawn & true, true), (~drawn & ~true, ~true)
    return [part.sum() / whole.sum() if whole.any() else np.nan for part, whole in pairs]


def _one_hot(masks: Array, void: int | None) -> tuple[Array, Array]:
    labels = np.unique(masks[masks != void])
    return labels, (masks.reshape(len(masks), -1, 1) == labels).astype(float)


def _shares(values: Array, axis: int = -1) -> Array:
    total = values.sum(axis=axis, keepdims=True)
    return np.asarray(values / np.where(total > 0, total, 1))
