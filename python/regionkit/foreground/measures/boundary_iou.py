"""Boundary IoU of the foreground (Cheng et al., CVPR 2021). It is NaN for two empty maps."""

from regionkit._base.grey import above_mid_grey
from regionkit.foreground.measures.measure import Measure, Pair
from regionkit.semantic.boundary import boundary_counts


def _score(pair: Pair) -> float:
    pixels, threshold = above_mid_grey(pair.pixels, pair.full_scale)
    intersection, union = boundary_counts(pixels > threshold, pair.truth.mask(), 2)[:, 1].tolist()
    return float(intersection / union) if union else float("nan")


BOUNDARY_IOU = Measure("boundary_iou", "Boundary IoU", _score)
