"""The five measures that papers report, and HCE."""

from typing import Any

import numpy as np

from regionkit._base.arrays import Array, ArrayLike
from regionkit._base.checks import real_number, whole_number
from regionkit._core import foreground as core
from regionkit.dropin.py_sod_metrics._steps import (
    CURVE,
    mean_of,
    read_counts,
    read_pair,
    score_counts,
)
from regionkit.foreground.measures.mae import mean_absolute_error

__all__ = [
    "MAE",
    "Emeasure",
    "Fmeasure",
    "HumanCorrectionEffortMeasure",
    "Smeasure",
    "WeightedFmeasure",
]


class MAE:
    """Mean absolute error.

    Attributes
    ----------
    maes
        Each image's score.

    Examples
    --------
    >>> from regionkit.dropin import py_sod_metrics
    >>> measure = py_sod_metrics.MAE()
    >>> measure.step([[255, 204], [51, 0]], [[255, 255], [0, 0]])
    >>> print(measure.get_results()["mae"].round(3))
    0.1
    """

    def __init__(self) -> None:
        self.maes: list[np.float64] = []

    def step(self, pred: ArrayLike, gt: ArrayLike, normalize: bool = True) -> None:
        """Score one image.

        Parameters
        ----------
        pred, gt
            (H, W) maps from 0 to 255.
        normalize
            Stretch `pred` and threshold `gt`. If false, give floats from 0 to 1, and bools.
        """
        self.maes.append(np.float64(mean_absolute_error(read_pair(pred, gt, normalize)[2])))

    def get_results(self) -> dict[str, Any]:
        """Return the means over the images so far.

        Returns
        -------
        dict
            `{"mae": mean}`
        """
        return {"mae": mean_of(self.maes)}


class Smeasure:
    """Structure measure (Fan et al., ICCV 2017).

    Parameters
    ----------
    alpha
        The share of its object term, against its region term.

    Attributes
    ----------
    sms
        Each image's score.

    Examples
    --------
    >>> from regionkit.dropin import py_sod_metrics
    >>> measure = py_sod_metrics.Smeasure()
    >>> measure.step([[255, 204], [51, 0]], [[255, 255], [0, 0]])
    >>> print(measure.get_results()["sm"].round(3))
    0.961
    """

    def __init__(self, alpha: float = 0.5) -> None:
        self.alpha = real_number(alpha, "alpha", 0, 1)
        self.sms: list[np.float64] = []

    def step(self, pred: ArrayLike, gt: ArrayLike, normalize: bool = True) -> None:
        """Score one image.

        Parameters
        ----------
        pred, gt
            (H, W) maps from 0 to 255.
        normalize
            Stretch `pred` and threshold `gt`. If false, give floats from 0 to 1, and bools.
        """
        self.sms.append(np.float64(core.s_measure(read_pair(pred, gt, normalize)[2], self.alpha)))

    def get_results(self) -> dict[str, Any]:
        """Return the means over the images so far.

        Returns
        -------
        dict
            `{"sm": mean}`
        """
        return {"sm": mean_of(self.sms)}


class Emeasure:
    """Enhanced-alignment measure (Fan et al., IJCAI 2018).

    Attributes
    ----------
    adaptive_ems, changeable_ems
        Each image's score at the adaptive threshold, and its curve from threshold 255 to 0.

    Examples
    --------
    >>> from regionkit.dropin import py_sod_metrics
    >>> measure = py_sod_metrics.Emeasure()
    >>> measure.step([[255, 204], [51, 0]], [[255, 255], [0, 0]])
    >>> print(measure.get_results()["em"]["adp"].round(3))
    0.852
    """

    def __init__(self) -> None:
        self.adaptive_ems: list[np.float64] = []
        self.changeable_ems: list[Array] = []

    def step(self, pred: ArrayLike, gt: ArrayLike, normalize: bool = True) -> None:
        """Score one image.

        Parameters
        ----------
        pred, gt
            (H, W) maps from 0 to 255.
        normalize
            Stretch `pred` and threshold `gt`. If false, give floats from 0 to 1, and bools.
        """
        e = score_counts("e", read_counts(pred, gt, normalize))
        self.adaptive_ems.append(e[core.ADAPTIVE])
        self.changeable_ems.append(e[CURVE])

    def get_results(self) -> dict[str, Any]:
        """Return the means over the images so far.

        Returns
        -------
        dict
            `{"em": {"adp": mean, "curve": mean curve}}`
        """
        return {"em": {"adp": mean_of(self.adaptive_ems), "curve": mean_of(self.changeable_ems)}}


class Fmeasure:
    """F-measure, with the curves of precision and recall.

    Parameters
    ----------
    beta
        The square of the weight of recall against precision.

    Attributes
    ----------
    adaptive_fms
        Each image's score at the adaptive threshold.
    changeable_fms, precisions, recalls
        Each image's curves, from threshold 255 to 0.

    Examples
    --------
    >>> from regionkit.dropin import py_sod_metrics
    >>> measure = py_sod_metrics.Fmeasure()
    >>> measure.step([[255, 204], [51, 0]], [[255, 255], [0, 0]])
    >>> print(measure.get_results()["fm"]["adp"].round(3))
    0.812
    """

    def __init__(self, beta: float = 0.3) -> None:
        self.beta = real_number(beta, "beta")
        self.precisions: list[Array] = []
        self.recalls: list[Array] = []
        self.adaptive_fms: list[np.float64] = []
        self.changeable_fms: list[Array] = []

    def step(self, pred: ArrayLike, gt: ArrayLike, normalize: bool = True) -> None:
        """Score one image.

        Parameters
        ----------
        pred, gt
            (H, W) maps from 0 to 255.
        normalize
            Stretch `pred` and threshold `gt`. If false, give floats from 0 to 1, and bools.
        """
        counts = read_counts(pred, gt, normalize)
        f = score_counts("f", counts, self.beta)
        self.adaptive_fms.append(f[core.ADAPTIVE])
        self.changeable_fms.append(f[CURVE])
        self.precisions.append(score_counts("precision", counts)[CURVE])
        self.recalls.append(score_counts("recall", counts)[CURVE])

    def get_results(self) -> dict[str, Any]:
        """Return the means over the images so far.

        Returns
        -------
        dict
            `{"fm": {"adp", "curve"}, "pr": {"p", "r"}}`
        """
        return {
            "fm": {"adp": mean_of(self.adaptive_fms), "curve": mean_of(self.changeable_fms)},
            "pr": {"p": mean_of(self.precisions), "r": mean_of(self.recalls)},
        }


class WeightedFmeasure:
    """Weighted F-measure (Margolin et al., CVPR 2014).

    Parameters
    ----------
    beta
        The square of the weight of recall against precision.

    Attributes
    ----------
    weighted_fms
        Each image's score.

    Examples
    --------
    >>> from regionkit.dropin import py_sod_metrics
    >>> measure = py_sod_metrics.WeightedFmeasure()
    >>> measure.step([[255, 204], [51, 0]], [[255, 255], [0, 0]])
    >>> print(measure.get_results()["wfm"].round(3))
    0.944
    """

    def __init__(self, beta: float = 1) -> None:
        self.beta = real_number(beta, "beta")
        self.weighted_fms: list[np.float64] = []

    def step(self, pred: ArrayLike, gt: ArrayLike, normalize: bool = True) -> None:
        """Score one image.

        Parameters
        ----------
        pred, gt
            (H, W) maps from 0 to 255.
        normalize
            Stretch `pred` and threshold `gt`. If false, give floats from 0 to 1, and bools.
        """
        score = core.weighted_f(*read_pair(pred, gt, normalize), self.beta)
        self.weighted_fms.append(np.float64(score))

    def get_results(self) -> dict[str, Any]:
        """Return the means over the images so far.

        Returns
        -------
        dict
            `{"wfm": mean}`
        """
        return {"wfm": mean_of(self.weighted_fms)}


class HumanCorrectionEffortMeasure:
    """Human correction efforts (Qin et al., ECCV 2022), of the pixels above 0.5 after the stretch.

    Parameters
    ----------
    relax
        Errors within this many pixels of the outline are forgiven.
    epsilon
        How many pixels a drawn polygon may stray from an outline.

    Attributes
    ----------
    hces
        Each image's number of clicks.

    Examples
    --------
    >>> from regionkit.dropin import py_sod_metrics
    >>> measure = py_sod_metrics.HumanCorrectionEffortMeasure()
    >>> measure.step([[255, 204], [51, 0]], [[255, 255], [0, 0]])
    >>> print(measure.get_results()["hce"].round(3))
    0.0
    """

    def __init__(self, relax: int = 5, epsilon: float = 2.0) -> None:
        self.relax = whole_number(relax, "relax", 0, 10_000)
        self.epsilon = real_number(epsilon, "epsilon")
        self.hces: list[np.int64] = []

    def step(self, pred: ArrayLike, gt: ArrayLike, normalize: bool = True) -> None:
        """Score one image.

        Parameters
        ----------
        pred, gt
            (H, W) maps from 0 to 255.
        normalize
            Stretch `pred` and threshold `gt`. If false, give floats from 0 to 1, and bools.
        """
        pair = read_pair(pred, gt, normalize)
        clicks = core.correction_effort_at(*pair, core.STRETCHED_HALF, self.relax, self.epsilon)
        self.hces.append(np.int64(clicks))

    def get_results(self) -> dict[str, Any]:
        """Return the means over the images so far.

        Returns
        -------
        dict
            `{"hce": mean}`
        """
        return {"hce": mean_of(self.hces)}
