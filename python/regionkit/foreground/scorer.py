"""From one pair of maps to a row of numbers, and from rows back to named scores."""

import math
from typing import NamedTuple

import numpy as np

from regionkit._base.arrays import Array
from regionkit._core import foreground as core
from regionkit.foreground.inputs import BinaryMap, SoftMap, above_mid_grey, binary_map, soft_map
from regionkit.foreground.protocol import (
    COUNT_METRICS,
    ERROR_METRICS,
    IMAGE_METRICS,
    USUAL_METRICS,
    Protocol,
)
from regionkit.semantic.boundary import boundary_counts


class Scored(NamedTuple):
    """One image's row. Whether its uint8 or uint16 runs to white depends on the other images."""

    row: Array
    narrow_row: Array  # if it runs only to 1, or its uint16 only to 255; else the same row
    is_narrow: bool  # it could be read so, and is not flat
    is_bright: bool  # it could not


class Scorer:
    """Scores images under one protocol, and knows what each place in their rows means.

    A row holds whether the truth is empty; each image metric, with whether it is defined; and each
    count metric at every cut. So the rows of a set of images add up to all that its result needs.
    """

    def __init__(self, protocol: Protocol) -> None:
        self.protocol = protocol
        wanted = set(protocol.metrics)
        if wanted & {"f", "f_of_means"}:
            wanted |= {"precision", "recall"}
        self._singles = [name for name in IMAGE_METRICS if name in wanted]
        self._curves = [name for name in COUNT_METRICS if name in wanted]
        self._kinds = [core.CountScore[name] for name in self._curves]
        self._curves_start = 1 + 2 * len(self._singles)
        self._is_scale_free = protocol.stretch and set(protocol.metrics) <= set(USUAL_METRICS)
        self.row_size = self._curves_start + core.CUTS * len(self._curves)

    def score(self, pred: Array, truth: Array, prepared: core.Truth) -> Scored:
        """Score one (H, W) prediction; `prepared` comes from `prepare_truth(truth)`."""
        soft = soft_map(pred)
        row, (low, high) = self._row(soft, truth, prepared)
        narrow_unit = 1 if high <= 1 else 255
        if soft.unit == 1 or high == 0:
            return Scored(row, row, False, False)
        if high > narrow_unit or narrow_unit == soft.unit:
            return Scored(row, row, False, True)
        if self._is_scale_free and (low, high) == (0, 1):
            return Scored(row, row, True, False)
        narrow_row, _ = self._row(SoftMap(soft.pixels, narrow_unit), truth, prepared)
        return Scored(row, narrow_row, low < high, False)

    def _row(
        self, pred: SoftMap, truth: Array, prepared: core.Truth
    ) -> tuple[Array, tuple[float, float]]:
        """Return the row, and the prediction's lowest and highest value."""
        protocol = self.protocol
        pixels, unit = pred
        tally = core.tally(pixels, prepared, unit, protocol.stretch, False)
        head: list[float] = [prepared.area == 0]
        for name in self._singles:
            if name == "s_measure":
                score = tally.s_measure(protocol.s_alpha)
            elif name == "weighted_f":
                score = core.weighted_f(pixels, prepared, tally, protocol.weighted_f_beta_squared)
            elif name == "mae":
                score = tally.mae()
            elif name == "mba":
                score = core.boundary_accuracy(*above_mid_grey(*pred), prepared)
            else:
                score = _boundary_iou(above_mid_grey(*pred), binary_map(truth, "truth"))
            head += (0, 0) if math.isnan(score) else (score, 1)
        row = np.empty(self.row_size)
        row[: self._curves_start] = head
        row[self._curves_start :] = core.count_scores(
            tally.counts(), self._kinds, protocol.f_beta_squared, protocol.e_divisor == "n", 1
        ).ravel()
        return row, tally.range()

    def merit(self, row: Array) -> float:
        """Rank an image by its first metric, adaptive if it has thresholds: higher is better."""
        if self._singles and not row[2]:
            return math.inf
        score = float(row[1 if self._singles else 1 + core.ADAPTIVE_CUT])
        return -score if (self._singles or self._curves)[0] in ERROR_METRICS else score

    def score_names(self) -> list[str]:
        """Return the keys of `scores`."""
        return list(self.scores(np.zeros(self.row_size), 1))

    def curves(self, total: Array, images: int) -> dict[str, Array]:
        """Return the mean curves, by threshold from 0 to 255, of rows that add up to `total`."""
        return {name: cuts[: core.LEVELS] for name, cuts in self._cuts(total, images).items()}

    def scores(self, total: Array, images: int) -> dict[str, float]:
        """Return the named scores of `images` rows that add up to `total`."""
        pairs = total[1 : self._curves_start].reshape(-1, 2).tolist()
        scores = {
            name: score / defined if defined else math.nan
            for name, (score, defined) in zip(self._singles, pairs, strict=True)
        }
        for name, cuts in self._cuts(total, images).items():
            if name in self.protocol.metrics:
                curve = cuts[: core.LEVELS].tolist()
                if name not in ("e", "f"):
                    scores[f"{name}_half"] = float(cuts[core.HALF_CUT])
                scores[f"{name}_adaptive"] = float(cuts[core.ADAPTIVE_CUT])
                scores[f"{name}_mean"] = math.fsum(curve) / core.LEVELS
                best = min if name in ERROR_METRICS else max
                scores[f"{name}_{best.__name__}"] = best(curve)
        return scores

    def _cuts(self, total: Array, images: int) -> dict[str, Array]:
        means = total[self._curves_start :].reshape(-1, core.CUTS) / images
        cuts = dict(zip(self._curves, means, strict=True))
        if "f_of_means" in self.protocol.metrics:
            weight = self.protocol.f_beta_squared
            precision, recall = cuts["precision"], cuts["recall"]
            below = weight * precision + recall
            cuts["f_of_means"] = (1 + weight) * precision * recall / np.where(below, below, 1)
        return cuts


def _boundary_iou(pred: BinaryMap, truth: BinaryMap) -> float:
    masks = pred.pixels > pred.threshold, truth.pixels > truth.threshold
    shared, either = boundary_counts(*masks, 2)[:, 1].tolist()
    return float(shared / either) if either else math.nan
