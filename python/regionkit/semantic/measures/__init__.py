"""The semantic measures. Each is a `Measure` in a file of its own, and an entry of `MEASURES`."""

from regionkit.semantic.measures.boundary_iou import BoundaryIoU
from regionkit.semantic.measures.instance_iou import InstanceIoU
from regionkit.semantic.measures.matrix import CategoryIoU, IoU, PixelRates
from regionkit.semantic.measures.measure import Measure, Needs
from regionkit.semantic.measures.per_image import PerImageIoU
from regionkit.semantic.measures.surface import SurfaceScores

# In the order in which the tables show their scores.
MEASURES = SurfaceScores, IoU, CategoryIoU, InstanceIoU, BoundaryIoU, PerImageIoU, PixelRates
SCORES = [score for measure in MEASURES for score in measure.scores]
# Going over whole masks takes time, so each such measure has a keyword and a flag that ask for it.
OPTIONAL = {measure.name: measure for measure in MEASURES if measure.needs == "masks"}


def needing(*needs: Needs) -> list[type[Measure]]:
    """Return the measures that need one of these from an image."""
    return [measure for measure in MEASURES if measure.needs in needs]
