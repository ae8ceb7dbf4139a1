"""Scores of the confusion matrix, each through a handler."""

from typing import Any, ClassVar

import numpy as np

from regionkit._base.arrays import Array, ArrayLike
from regionkit._base.checks import real_number
from regionkit._base.errors import InputError
from regionkit._core.foreground import ADAPTIVE, STRETCHED_HALF
from regionkit.dropin.py_sod_metrics._steps import CURVE, mean_of, read_counts, score_counts

__all__ = [
    "BERHandler",
    "DICEHandler",
    "FPRHandler",
    "FmeasureHandler",
    "FmeasureV2",
    "IOUHandler",
    "KappaHandler",
    "OverallAccuracyHandler",
    "PrecisionHandler",
    "RecallHandler",
    "SensitivityHandler",
    "SpecificityHandler",
    "TNRHandler",
    "TPRHandler",
]


class _BaseHandler:
    """One score of the confusion matrix, and the lists in which `FmeasureV2` keeps its values."""

    _formula: ClassVar[str] = ""  # a user's subclass may override `__call__` instead
    beta = 0.0

    def __init_subclass__(cls, formula: str = "") -> None:
        cls._formula = formula or cls._formula

    def __init__(
        self,
        with_dynamic: bool,
        with_adaptive: bool,
        *,
        with_binary: bool = False,
        sample_based: bool = True,
    ) -> None:
        self.sample_based = sample_based
        self.dynamic_results: list[Array] | None = [] if with_dynamic else None
        self.adaptive_results: list[Array] | None = [] if with_adaptive else None
        self.binary_results: Any = None
        if with_binary:
            self.binary_results = [] if sample_based else {"tp": 0, "fp": 0, "tn": 0, "fn": 0}

    def __call__(self, tp: ArrayLike, fp: ArrayLike, tn: ArrayLike, fn: ArrayLike) -> Array:
        """Return the score of these counts, which may be arrays.

        Parameters
        ----------
        tp, fp, tn, fn
            True and false positives, and true and false negatives.

        Returns
        -------
        ndarray
            In the shape of the counts.
        """
        counts = np.empty((*np.broadcast(tp, fp, tn, fn).shape, 4))
        counts[..., 0], counts[..., 1], counts[..., 2], counts[..., 3] = tp, fp, tn, fn
        scores = score_counts(self._formula, counts.reshape(-1, 4), self.beta)
        return scores.reshape(counts.shape[:-1])

    @staticmethod
    def divide(numerator: ArrayLike, denominator: ArrayLike) -> Array:
        """Divide, giving 0 where the denominator is 0: for the `__call__` of a subclass.

        Parameters
        ----------
        numerator, denominator
            Numbers or arrays.

        Returns
        -------
        ndarray
            The quotients.
        """
        is_zero = np.equal(denominator, 0)
        return np.where(is_zero, 0.0, numerator / np.where(is_zero, 1.0, denominator))


class FmeasureHandler(_BaseHandler, formula="f"):
    """Weighted harmonic mean of precision and recall.

    Parameters
    ----------
    with_dynamic, with_adaptive, with_binary
        Keep the curve, the score at the adaptive threshold, and the score above 0.5.
    sample_based
        Average the last over images. Otherwise it comes from their pooled counts.
    beta
        The square of the weight of recall against precision.

    Attributes
    ----------
    dynamic_results, adaptive_results, binary_results
        What `FmeasureV2` has kept of each kind, or None.

    Examples
    --------
    >>> from regionkit.dropin import py_sod_metrics
    >>> print(py_sod_metrics.FmeasureHandler(True, True)(40, 10, 930, 20).round(3))
    0.765
    """

    def __init__(
        self,
        with_dynamic: bool,
        with_adaptive: bool,
        *,
        with_binary: bool = False,
        sample_based: bool = True,
        beta: float = 0.3,
    ) -> None:
        super().__init__(
            with_dynamic, with_adaptive, with_binary=with_binary, sample_based=sample_based
        )
        self.beta = real_number(beta, "beta")


class PrecisionHandler(_BaseHandler, formula="precision"):
    """The share of predicted pixels that are right.

    Parameters
    ----------
    with_dynamic, with_adaptive, with_binary
        Keep the curve, the score at the adaptive threshold, and the score above 0.5.
    sample_based
        Average the last over images. Otherwise it comes from their pooled counts.

    Attributes
    ----------
    dynamic_results, adaptive_results, binary_results
        What `FmeasureV2` has kept of each kind, or None.

    Examples
    --------
    >>> from regionkit.dropin import py_sod_metrics
    >>> print(py_sod_metrics.PrecisionHandler(True, True)(40, 10, 930, 20).round(3))
    0.8
    """


class RecallHandler(_BaseHandler, formula="recall"):
    """The share of the foreground that is found.

    Parameters
    ----------
    with_dynamic, with_adaptive, with_binary
        Keep the curve, the score at the adaptive threshold, and the score above 0.5.
    sample_based
        Average the last over images. Otherwise it comes from their pooled counts.

    Attributes
    ----------
    dynamic_results, adaptive_results, binary_results
        What `FmeasureV2` has kept of each kind, or None.

    Examples
    --------
    >>> from regionkit.dropin import py_sod_metrics
    >>> print(py_sod_metrics.RecallHandler(True, True)(40, 10, 930, 20).round(3))
    0.667
    """


class IOUHandler(_BaseHandler, formula="iou"):
    """Intersection over union.

    Parameters
    ----------
    with_dynamic, with_adaptive, with_binary
        Keep the curve, the score at the adaptive threshold, and the score above 0.5.
    sample_based
        Average the last over images. Otherwise it comes from their pooled counts.

    Attributes
    ----------
    dynamic_results, adaptive_results, binary_results
        What `FmeasureV2` has kept of each kind, or None.

    Examples
    --------
    >>> from regionkit.dropin import py_sod_metrics
    >>> print(py_sod_metrics.IOUHandler(True, True)(40, 10, 930, 20).round(3))
    0.571
    """


class DICEHandler(_BaseHandler, formula="dice"):
    """Dice's coefficient.

    Parameters
    ----------
    with_dynamic, with_adaptive, with_binary
        Keep the curve, the score at the adaptive threshold, and the score above 0.5.
    sample_based
        Average the last over images. Otherwise it comes from their pooled counts.

    Attributes
    ----------
    dynamic_results, adaptive_results, binary_results
        What `FmeasureV2` has kept of each kind, or None.

    Examples
    --------
    >>> from regionkit.dropin import py_sod_metrics
    >>> print(py_sod_metrics.DICEHandler(True, True)(40, 10, 930, 20).round(3))
    0.727
    """


class SpecificityHandler(_BaseHandler, formula="specificity"):
    """The share of the background that is left alone.

    Parameters
    ----------
    with_dynamic, with_adaptive, with_binary
        Keep the curve, the score at the adaptive threshold, and the score above 0.5.
    sample_based
        Average the last over images. Otherwise it comes from their pooled counts.

    Attributes
    ----------
    dynamic_results, adaptive_results, binary_results
        What `FmeasureV2` has kept of each kind, or None.

    Examples
    --------
    >>> from regionkit.dropin import py_sod_metrics
    >>> print(py_sod_metrics.SpecificityHandler(True, True)(40, 10, 930, 20).round(3))
    0.989
    """


class FPRHandler(_BaseHandler, formula="fpr"):
    """False positive rate.

    Parameters
    ----------
    with_dynamic, with_adaptive, with_binary
        Keep the curve, the score at the adaptive threshold, and the score above 0.5.
    sample_based
        Average the last over images. Otherwise it comes from their pooled counts.

    Attributes
    ----------
    dynamic_results, adaptive_results, binary_results
        What `FmeasureV2` has kept of each kind, or None.

    Examples
    --------
    >>> from regionkit.dropin import py_sod_metrics
    >>> print(py_sod_metrics.FPRHandler(True, True)(40, 10, 930, 20).round(3))
    0.011
    """


class OverallAccuracyHandler(_BaseHandler, formula="accuracy"):
    """The share of all pixels that are right.

    Parameters
    ----------
    with_dynamic, with_adaptive, with_binary
        Keep the curve, the score at the adaptive threshold, and the score above 0.5.
    sample_based
        Average the last over images. Otherwise it comes from their pooled counts.

    Attributes
    ----------
    dynamic_results, adaptive_results, binary_results
        What `FmeasureV2` has kept of each kind, or None.

    Examples
    --------
    >>> from regionkit.dropin import py_sod_metrics
    >>> print(py_sod_metrics.OverallAccuracyHandler(True, True)(40, 10, 930, 20).round(3))
    0.97
    """


class BERHandler(_BaseHandler, formula="ber"):
    """Balanced error rate.

    Parameters
    ----------
    with_dynamic, with_adaptive, with_binary
        Keep the curve, the score at the adaptive threshold, and the score above 0.5.
    sample_based
        Average the last over images. Otherwise it comes from their pooled counts.

    Attributes
    ----------
    dynamic_results, adaptive_results, binary_results
        What `FmeasureV2` has kept of each kind, or None.

    Examples
    --------
    >>> from regionkit.dropin import py_sod_metrics
    >>> print(py_sod_metrics.BERHandler(True, True)(40, 10, 930, 20).round(3))
    0.172
    """


class KappaHandler(_BaseHandler, formula="kappa"):
    """Cohen's kappa.

    Parameters
    ----------
    with_dynamic, with_adaptive, with_binary
        Keep the curve, the score at the adaptive threshold, and the score above 0.5.
    sample_based
        Average the last over images. Otherwise it comes from their pooled counts.

    Attributes
    ----------
    dynamic_results, adaptive_results, binary_results
        What `FmeasureV2` has kept of each kind, or None.

    Examples
    --------
    >>> from regionkit.dropin import py_sod_metrics
    >>> print(py_sod_metrics.KappaHandler(True, True)(40, 10, 930, 20).round(3))
    0.712
    """


TPRHandler = SensitivityHandler = RecallHandler
TNRHandler = SpecificityHandler


class FmeasureV2:
    """Any number of scores of the confusion matrix, from one pass over each image.

    Parameters
    ----------
    metric_handlers
        Handlers, by their keys in `get_results()`.

    Examples
    --------
    >>> from regionkit.dropin import py_sod_metrics
    >>> measure = py_sod_metrics.FmeasureV2({"iou": py_sod_metrics.IOUHandler(False, True)})
    >>> measure.step([[255, 204], [51, 0]], [[255, 255], [0, 0]])
    >>> print(measure.get_results()["iou"]["adaptive"])
    0.5
    """

    def __init__(self, metric_handlers: dict[str, _BaseHandler] | None = None) -> None:
        self._metric_handlers = metric_handlers or {}

    def add_handler(self, handler_name: str, metric_handler: _BaseHandler) -> None:
        """Report another score.

        Parameters
        ----------
        handler_name
            Its key in `get_results()`.
        metric_handler
            Such as an `IOUHandler`.
        """
        self._metric_handlers[handler_name] = metric_handler

    def step(self, pred: ArrayLike, gt: ArrayLike, normalize: bool = True) -> None:
        """Score one image.

        Parameters
        ----------
        pred, gt
            (H, W) maps from 0 to 255.
        normalize
            Stretch `pred` and threshold `gt`. If false, give floats from 0 to 1, and bools.
        """
        self._require_handlers()
        tp, fp, tn, fn = read_counts(pred, gt, normalize).astype(np.int64).T
        counts = {"tp": tp, "fp": fp, "tn": tn, "fn": fn}
        for handler in self._metric_handlers.values():
            scores = handler(**counts)
            if handler.dynamic_results is not None:
                handler.dynamic_results.append(scores[CURVE])
            if handler.adaptive_results is not None:
                handler.adaptive_results.append(scores[ADAPTIVE])
            if handler.binary_results is not None and handler.sample_based:
                handler.binary_results.append(scores[STRETCHED_HALF])
            elif handler.binary_results is not None:
                for kind, by_threshold in counts.items():
                    handler.binary_results[kind] += by_threshold[STRETCHED_HALF]

    def get_results(self) -> dict[str, dict[str, Any]]:
        """Return the means over the images so far.

        Returns
        -------
        dict
            By handler, whichever of "dynamic", "adaptive" and "binary" it keeps.
        """
        results: dict[str, dict[str, Any]] = {}
        for name, handler in self._metric_handlers.items():
            binary = handler.binary_results
            if binary is not None and not handler.sample_based:
                binary = [handler(**binary)] if any(binary.values()) else []
            results[name] = {}
            if handler.dynamic_results is not None:
                results[name]["dynamic"] = self._mean_curve(handler)
            for key, found in ("adaptive", handler.adaptive_results), ("binary", binary):
                if found is not None:
                    results[name][key] = mean_of(found)
        return results

    def _require_handlers(self) -> None:
        if not self._metric_handlers:
            raise InputError("there is no handler: call add_handler() before step()")

    def _mean_curve(self, handler: _BaseHandler) -> Any:
        return mean_of(handler.dynamic_results or [])
