"""BiRefNet's BIoU (Zheng et al., 2024): IoU of a grey map's thresholded band with the truth's."""

from regionkit._base.arrays import Array
from regionkit._core import foreground as core
from regionkit.foreground.measures.measure import CurveMeasure, Pair


def _curve(pair: Pair) -> Array:
    counts = core.band_histogram(pair.pixels, pair.truth, pair.histogram).counts()
    return core.confusion_scores("iou", counts, 0.0, False, 0.0)


BIREFNET_BIOU = CurveMeasure(
    "birefnet_biou", "BiRefNet BIoU", _curve, symbol=r"\mathrm{BIoU}", points=()
)
