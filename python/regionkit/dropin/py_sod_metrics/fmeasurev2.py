"""Count-based scores, each through a handler."""

from typing import Any, ClassVar

import numpy as np

from regionkit._base.arrays import Array, ArrayLike
from regionkit._base.checks import real_number
from regionkit._base.errors import InputError
from regionkit._core.foreground import ADAPTIVE_CUT, STRETCHED_HALF_CUT, CountScore
from regionkit.dropin.py_sod_metrics._steps import CURVE, count_scores, mean_of, read_pair


class _BaseHandler:
    """One count-based score for `FmeasureV2`: over thresholds, adaptive, or above 0.5.

    Without `sample_based`, the last comes from the counts of all images together.
    """

    _kind: ClassVar[CountScore]
    beta = 0.0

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
        """Return the score of these counts, which may be arrays."""
        counts = np.empty((*np.broadcast(tp, fp, tn, fn).shape, 4))
        counts[..., 0], counts[..., 1], counts[..., 2], counts[..., 3] = tp, fp, tn, fn
        scores = count_scores(counts.reshape(-1, 4), [self._kind], self.beta)
        return scores.reshape(counts.shape[:-1])

    @staticmethod
    def divide(numerator: ArrayLike, denominator: ArrayLike) -> Array:
        """Divide, giving 0 where the denominator is 0: for the `__call__` of a subclass."""
        is_zero = np.equal(denominator, 0)
        return np.where(is_zero, 0.0, numerator / np.where(is_zero, 1.0, denominator))


class FmeasureHandler(_BaseHandler):
    """F-measure."""

    _kind = CountScore.f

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


class PrecisionHandler(_BaseHandler):
    """The share of predicted pixels that are right."""

    _kind = CountScore.precision


class RecallHandler(_BaseHandler):
    """The share of the foreground that is found."""

    _kind = CountScore.recall


class IOUHandler(_BaseHandler):
    """Intersection over union."""

    _kind = CountScore.iou


class DICEHandler(_BaseHandler):
    """Dice's coefficient."""

    _kind = CountScore.dice


class SpecificityHandler(_BaseHandler):
    """The share of the background that is left alone."""

    _kind = CountScore.specificity


class FPRHandler(_BaseHandler):
    """False positive rate."""

    _kind = CountScore.fpr


class OverallAccuracyHandler(_BaseHandler):
    """The share of all pixels that are right."""

    _kind = CountScore.accuracy


class BERHandler(_BaseHandler):
    """Balanced error rate."""

    _kind = CountScore.ber


class KappaHandler(_BaseHandler):
    """Cohen's kappa."""

    _kind = CountScore.kappa


TPRHandler = SensitivityHandler = RecallHandler
TNRHandler = SpecificityHandler


class FmeasureV2:
    """Any number of count-based scores, from one pass over each image."""

    def __init__(self, metric_handlers: dict[str, _BaseHandler] | None = None) -> None:
        self._metric_handlers = metric_handlers or {}

    def add_handler(self, handler_name: str, metric_handler: _BaseHandler) -> None:
        """Report another score, under this name."""
        self._metric_handlers[handler_name] = metric_handler

    def step(self, pred: ArrayLike, gt: ArrayLike, normalize: bool = True) -> None:
        """Score one image."""
        if not self._metric_handlers:
            raise InputError("there is no handler: call add_handler() before step()")
        tp, fp, tn, fn = read_pair(pred, gt, normalize).counts().astype(np.int64).T
        counts = {"tp": tp, "fp": fp, "tn": tn, "fn": fn}
        for handler in self._metric_handlers.values():
            scores = handler(**counts)
            if handler.dynamic_results is not None:
                handler.dynamic_results.append(scores[CURVE])
            if handler.adaptive_results is not None:
                handler.adaptive_results.append(scores[ADAPTIVE_CUT])
            if handler.binary_results is not None and handler.sample_based:
                handler.binary_results.append(scores[STRETCHED_HALF_CUT])
            elif handler.binary_results is not None:
                for kind, by_cut in counts.items():
                    handler.binary_results[kind] += by_cut[STRETCHED_HALF_CUT]

    def get_results(self) -> dict[str, dict[str, Any]]:
        """Return each handler's means, under "dynamic", "adaptive" and "binary"."""
        results = {}
        for name, handler in self._metric_handlers.items():
            binary = handler.binary_results
            if binary is not None and not handler.sample_based:
                binary = [handler(**binary)] if any(binary.values()) else []
            kept = {
                "dynamic": handler.dynamic_results,
                "adaptive": handler.adaptive_results,
                "binary": binary,
            }
            results[name] = {
                key: mean_of(found) for key, found in kept.items() if found is not None
            }
        return results
