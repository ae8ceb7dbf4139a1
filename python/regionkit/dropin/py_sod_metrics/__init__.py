"""PySODMetrics' measures: `from regionkit.dropin import py_sod_metrics`.

As there, place 0 of a curve is threshold 255, and `beta` is the square of F's beta.
"""

from regionkit.dropin.py_sod_metrics.fmeasurev2 import (
    BERHandler,
    DICEHandler,
    FmeasureHandler,
    FmeasureV2,
    FPRHandler,
    IOUHandler,
    KappaHandler,
    OverallAccuracyHandler,
    PrecisionHandler,
    RecallHandler,
    SensitivityHandler,
    SpecificityHandler,
    TNRHandler,
    TPRHandler,
)
from regionkit.dropin.py_sod_metrics.sod_metrics import (
    MAE,
    Emeasure,
    Fmeasure,
    Smeasure,
    WeightedFmeasure,
)

__all__ = [
    "MAE",
    "BERHandler",
    "DICEHandler",
    "Emeasure",
    "FPRHandler",
    "Fmeasure",
    "FmeasureHandler",
    "FmeasureV2",
    "IOUHandler",
    "KappaHandler",
    "OverallAccuracyHandler",
    "PrecisionHandler",
    "RecallHandler",
    "SensitivityHandler",
    "Smeasure",
    "SpecificityHandler",
    "TNRHandler",
    "TPRHandler",
    "WeightedFmeasure",
]


def __getattr__(name: str) -> object:
    raise AttributeError(f"this drop-in has no {name!r}; it offers {', '.join(__all__)}")
