"""PySODMetrics' measures: `from regionkit.dropin import py_sod_metrics`.

As there, `beta` is the square of F's beta, and index 0 of any curve but MSIoU's is threshold 255.
"""

from regionkit.dropin.py_sod_metrics import (
    context_measure,
    fmeasurev2,
    multiscale_iou,
    size_invariance,
    sod_metrics,
)
from regionkit.dropin.py_sod_metrics.context_measure import *  # noqa: F403
from regionkit.dropin.py_sod_metrics.fmeasurev2 import *  # noqa: F403
from regionkit.dropin.py_sod_metrics.multiscale_iou import *  # noqa: F403
from regionkit.dropin.py_sod_metrics.size_invariance import *  # noqa: F403
from regionkit.dropin.py_sod_metrics.sod_metrics import *  # noqa: F403

__all__ = sod_metrics.__all__ + fmeasurev2.__all__
__all__ += context_measure.__all__ + multiscale_iou.__all__ + size_invariance.__all__


def __getattr__(name: str) -> object:
    raise AttributeError(f"this drop-in has no {name!r}; it offers {', '.join(__all__)}")
