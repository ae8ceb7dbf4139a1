"""DAVIS's J and F (Perazzi et al., CVPR 2016), from their definitions."""

import math

import numpy as np

from regionkit.reference.foreground import Map


def j_and_f(pred: Map, truth: Map) -> tuple[float, float]:
    """Score one object in one frame, given as two (H, W) maps of bools."""
    j = (pred & truth).sum() / (pred | truth).sum() if (pred | truth).any() else 1
    ours, theirs = _boundary(pred), _boundary(truth)
    if not (len(ours) and len(theirs)):
        return float(j), float(len(ours) == len(theirs))
    radius = math.ceil(0.008 * math.hypot(*truth.shape))
    is_near = ((ours[:, None] - theirs) ** 2).sum(-1) <= radius**2
    precision, recall = is_near.any(1).mean(), is_near.any(0).mean()
    return float(j), float(precision and 2 * precision * recall / (precision + recall))


def mean_recall_decay(scores: Map) -> tuple[float, float, float]:
    """Sum up an object's scores, which are in the order of its frames."""
    ends = np.floor(np.linspace(0, len(scores) - 1, 5) + 0.5).astype(int)
    decay = scores[: ends[1] + 1].mean() - scores[ends[3] :].mean()
    return float(scores.mean()), float((scores > 0.5).mean()), float(decay)


def _boundary(mask: Map) -> Map:
    """List the pixels that differ from a neighbour to the east, south or south-east."""
    beyond = np.pad(mask, (0, 1), "edge")
    return np.argwhere(
        (mask != beyond[:-1, 1:]) | (mask != beyond[1:, :-1]) | (mask != beyond[1:, 1:])
    )
