"""Every foreground measure. To add one, write its file and list it in `MEASURES`."""

from regionkit.foreground.measures.birefnet_biou import BIREFNET_BIOU
from regionkit.foreground.measures.boundary_iou import BOUNDARY_IOU
from regionkit.foreground.measures.confusion import CONFUSION_MEASURES
from regionkit.foreground.measures.context import CONTEXT
from regionkit.foreground.measures.f_of_means import F_OF_MEANS
from regionkit.foreground.measures.hce import HCE
from regionkit.foreground.measures.mae import MAE
from regionkit.foreground.measures.mba import MBA
from regionkit.foreground.measures.mse import MSE
from regionkit.foreground.measures.msiou import MSIOU, MSIOU_HALF
from regionkit.foreground.measures.s_measure import S_MEASURE
from regionkit.foreground.measures.size_invariant import SI_F, SI_MAE
from regionkit.foreground.measures.weighted_f import WEIGHTED_F

# In the order of a table's columns.
MEASURES = (
    S_MEASURE,
    WEIGHTED_F,
    MAE,
    MSE,
    MBA,
    BOUNDARY_IOU,
    *CONFUSION_MEASURES,
    F_OF_MEANS,
    HCE,
    CONTEXT,
    SI_MAE,
    SI_F,
    MSIOU_HALF,
    MSIOU,
    BIREFNET_BIOU,
)
USUAL = ("s_measure", "weighted_f", "mae", "e", "f")
MEASURE_OF = {score: measure for measure in MEASURES for score in measure.labels()}
LABELS = {score: label for measure in MEASURES for score, label in measure.labels().items()}
