"""PySODMetrics' measures: `from regionkit.dropin import py_sod_metrics`.

As there, index 0 of a curve is threshold 255, and `beta` is the square of F's beta.
"""

from regionkit.dropin.py_sod_metrics import fmeasurev2, sod_metrics
from regionkit.dropin.py_sod_metrics.fmeasurev2 import *  # noqa: F403
from regionkit.dropin.py_sod_metrics.sod_metrics import *  # noqa: F403

__all__ = sod_metrics.__all__ + fmeasurev2.__all__


def __getattr__(name: str) -> object:
    raise AttributeError(f"this drop-in has no {name!r}; it offers {', '.join(__all__)}")
