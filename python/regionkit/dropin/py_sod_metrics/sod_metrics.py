"""The five measures that papers report."""

from typing import Any

import numpy as np

from regionkit._base.arrays import Array, ArrayLike
from regionkit._base.checks import real_number
from regionkit._core import foreground as core
from regionkit._core.foreground import ADAPTIVE_CUT, CountScore
from regionkit.dropin.py_sod_metrics._steps import CURVE, count_scores, mean_of, read_pair


class MAE:
    """Mean absolute error."""

    def __init__(self) -> None:
        self.maes: list[np.float64] = []

    def step(self, pred: ArrayLike, gt: ArrayLike, normalize: bool = True) -> None:
        """Score one image."""
        self.maes.append(np.float64(read_pair(pred, gt, normalize).tally.mae()))

    def get_results(self) -> dict[str, Any]:
        """Return `{"mae": mean}`."""
        return {"mae": mean_of(self.maes)}


class Smeasure:
    """Structure measure; `alpha` is the share of its object term."""

    def __init__(self, alpha: float = 0.5) -> None:
        self.alpha = real_number(alpha, "alpha", 0, 1)
        self.sms: list[np.float64] = []

    def step(self, pred: ArrayLike, gt: ArrayLike, normalize: bool = True) -> None:
        """Score one image."""
        self.sms.append(np.float64(read_pair(pred, gt, normalize).tally.s_measure(self.alpha)))

    def get_results(self) -> dict[str, Any]:
        """Return `{"sm": mean}`."""
        return {"sm": mean_of(self.sms)}


class Emeasure:
    """Enhanced-alignment measure."""

    def __init__(self) -> None:
        self.adaptive_ems: list[np.float64] = []
        self.changeable_ems: list[Array] = []

    def step(self, pred: ArrayLike, gt: ArrayLike, normalize: bool = True) -> None:
        """Score one image."""
        e = count_scores(read_pair(pred, gt, normalize).counts(), [CountScore.e])[0]
        self.adaptive_ems.append(e[ADAPTIVE_CUT])
        self.changeable_ems.append(e[CURVE])

    def get_results(self) -> dict[str, Any]:
        """Return `{"em": {"adp": mean, "curve": mean curve}}`."""
        return {"em": {"adp": mean_of(self.adaptive_ems), "curve": mean_of(self.changeable_ems)}}


class Fmeasure:
    """F-measure, with the curves of precision and recall."""

    def __init__(self, beta: float = 0.3) -> None:
        self.beta = real_number(beta, "beta")
        self.precisions: list[Array] = []
        self.recalls: list[Array] = []
        self.adaptive_fms: list[np.float64] = []
        self.changeable_fms: list[Array] = []

    def step(self, pred: ArrayLike, gt: ArrayLike, normalize: bool = True) -> None:
        """Score one image."""
        kinds = CountScore.f, CountScore.precision, CountScore.recall
        scores = count_scores(read_pair(pred, gt, normalize).counts(), kinds, self.beta)
        self.adaptive_fms.append(scores[0, ADAPTIVE_CUT])
        self.changeable_fms.append(scores[0, CURVE])
        self.precisions.append(scores[1, CURVE])
        self.recalls.append(scores[2, CURVE])

    def get_results(self) -> dict[str, Any]:
        """Return `{"fm": {"adp", "curve"}, "pr": {"p", "r"}}`, each a mean over the images."""
        return {
            "fm": {"adp": mean_of(self.adaptive_fms), "curve": mean_of(self.changeable_fms)},
            "pr": {"p": mean_of(self.precisions), "r": mean_of(self.recalls)},
        }


class WeightedFmeasure:
    """Weighted F-measure."""

    def __init__(self, beta: float = 1) -> None:
        self.beta = real_number(beta, "beta")
        self.weighted_fms: list[np.float64] = []

    def step(self, pred: ArrayLike, gt: ArrayLike, normalize: bool = True) -> None:
        """Score one image."""
        self.weighted_fms.append(
            np.float64(core.weighted_f(*read_pair(pred, gt, normalize), self.beta))
        )

    def get_results(self) -> dict[str, Any]:
        """Return `{"wfm": mean}`."""
        return {"wfm": mean_of(self.weighted_fms)}
