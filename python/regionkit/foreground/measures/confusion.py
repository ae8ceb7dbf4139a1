"""Scores of the confusion matrix at each threshold. `confusion_scores.cpp` has the formulas."""

from typing import Any

from regionkit._core.foreground import confusion_scores
from regionkit.foreground.measures.measure import CurveMeasure, Pair


def _measure(name: str, label: str, **rest: Any) -> CurveMeasure:
    def compute(pair: Pair) -> Any:
        how = pair.protocol
        return confusion_scores(name, pair.counts, how.f_beta_squared, how.e_divisor == "n", 1.0)

    return CurveMeasure(name, label, compute, **rest)


CONFUSION_MEASURES = (
    _measure("e", "E", alias="e_measure", symbol=r"E_\phi", points=("adaptive",), plot="E-measure"),
    _measure(
        "f",
        "F",
        alias="f_measure",
        symbol=r"F_\beta",
        points=("adaptive",),
        plot="F-measure",
        needs=("precision", "recall"),
    ),
    _measure("precision", "precision", plot="Precision and recall", against="recall"),
    _measure("recall", "recall"),
    _measure("iou", "IoU"),
    _measure("dice", "Dice"),
    _measure("specificity", "specificity"),
    _measure("fpr", "FPR", lower_is_better=True),
    _measure("accuracy", "accuracy"),
    _measure("ber", "BER", lower_is_better=True),
    _measure("kappa", "kappa"),
)
