"""Merging one image's scored boxes of one label, in plain Python."""

from collections.abc import Callable, Sequence
from math import exp
from typing import NamedTuple

from regionkit.reference.consensus import Box, iou


class Detection(NamedTuple):
    """A box with an area, and a score above zero that is already times its model's weight."""

    box: Box
    score: float


def weighted_boxes_fusion(
    detections: Sequence[Detection], weights: Sequence[float], least: float
) -> list[Detection]:
    """Let each box join the fused box that it overlaps most, and score by the mean."""

    def fused(cluster: list[Detection]) -> Box:
        return _mean(cluster, [member.score for member in cluster])

    return [
        Detection(
            fused(c), sum(m.score for m in c) / len(c) * min(len(c), len(weights)) / sum(weights)
        )
        for c in _clusters(detections, fused, least)
    ]


def non_maximum_weighted(detections: Sequence[Detection], least: float) -> list[Detection]:
    """Let each box join the best box that it overlaps most, weighted by score times that IoU."""
    return [
        Detection(_mean(c, [m.score * iou(m.box, c[0].box) for m in c]), c[0].score)
        for c in _clusters(detections, lambda cluster: cluster[0].box, least)
    ]


def suppress(
    detections: Sequence[Detection], method: int, least: float, sigma: float, min_score: float
) -> list[Detection]:
    """Take the best box and lower the others: linearly for method 1, by a Gaussian, or to 0."""
    scores, kept = {at: detection.score for at, detection in enumerate(detections)}, []
    while scores and scores.pop(best := max(scores, key=scores.__getitem__)) > min_score:
        kept.append(detections[best])
        for at in scores:
            overlap = iou(detections[best].box, detections[at].box)
            if method == 2:
                scores[at] *= exp(-(overlap**2) / sigma)
            elif overlap > least:
                scores[at] *= 1 - overlap if method == 1 else 0
    return kept


def _clusters(
    detections: Sequence[Detection], box_of: Callable[[list[Detection]], Box], least: float
) -> list[list[Detection]]:
    clusters: list[list[Detection]] = []
    for detection in sorted(detections, key=lambda d: -d.score):
        overlaps = [iou(box_of(cluster), detection.box) for cluster in clusters]
        if max(overlaps, default=0) > least:
            clusters[overlaps.index(max(overlaps))].append(detection)
        else:
            clusters.append([detection])
    return clusters


def _mean(cluster: list[Detection], weights: list[float]) -> Box:
    members = list(zip(cluster, weights, strict=True))
    return [sum(m.box[edge] * weight for m, weight in members) / sum(weights) for edge in range(4)]
