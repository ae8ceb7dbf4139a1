"""The work done on each truth of a foreground folder run: read its maps and score them."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from regionkit._base.alpha import AlphaRule, Found
from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit._base.grey import is_grey
from regionkit.foreground.inputs import prepare_truth, resized
from regionkit.foreground.scorer import Scored, Scorer
from regionkit.io.exif import upright
from regionkit.io.files import blaming
from regionkit.io.grey_maps import grey_levels, read_levels
from regionkit.io.masks import read_mask

# Differences between the logarithms of two aspect ratios.
ALIKE, FAR_APART = 0.03, 0.15


class ScoredFile(NamedTuple):
    """One prediction's scores, and how its files were read."""

    scored: Scored
    was_resized: bool
    pred_found: Found | None
    truth_found: Found | None


@dataclass(frozen=True)
class ScoreFiles:
    """Scores every method's prediction of one truth, which is read and prepared only once."""

    scorer: Scorer
    alpha: AlphaRule
    ignore_exif: bool
    truth_value: int | None
    force_resize: bool

    def __call__(self, paths: list[str]) -> list[ScoredFile]:
        """Score the predictions in `paths[1:]` against the truth in `paths[0]`."""
        truth, truth_found = self._read_truth(paths[0])
        with blaming(paths[0]):
            prepared = prepare_truth(truth)
        results = []
        for path in paths[1:]:
            pred, pred_found = read_levels(path, self.alpha, self.ignore_exif)
            with blaming(path):
                scored = self.scorer.score(self._fitted(pred, truth), prepared)
            results.append(ScoredFile(scored, pred.shape != truth.shape, pred_found, truth_found))
        return results

    def read_maps(self, pred_path: str, truth_path: str) -> tuple[Array, Array]:
        """Read a prediction and its truth again, as they were scored."""
        truth, _ = self._read_truth(truth_path)
        return self._fitted(read_levels(pred_path, self.alpha, self.ignore_exif)[0], truth), truth

    def _read_truth(self, path: str) -> tuple[Array, Found | None]:
        if (value := self.truth_value) is None:
            return read_levels(path, self.alpha, self.ignore_exif)
        mask = read_mask(path)
        if mask.palette is not None and not is_grey(mask.palette):  # its indices are labels
            mask = mask._replace(palette=None)
        with blaming(path):
            levels, found = grey_levels(
                mask._replace(bits=1 if mask.bits == 1 else None), self.alpha
            )
        truth = levels == (1 if levels.dtype == np.bool_ and value == 255 else value)
        return truth if self.ignore_exif else upright(truth, mask.orientation), found

    def _fitted(self, pred: Array, truth: Array) -> Array:
        if pred.shape == truth.shape:
            return pred
        if not self.force_resize and _looks_transposed(pred.shape, truth.shape):
            raise InputError(
                f"has shape {pred.shape}, which fits its truth's {truth.shape} only if it is "
                "turned. If an EXIF tag turned just one of them, give --ignore-exif (ignore_exif); "
                "to stretch it to fit, give --force-resize (force_resize)"
            )
        return resized(pred, *truth.shape)


def _looks_transposed(shape: tuple[int, ...], true_shape: tuple[int, ...]) -> bool:
    aspect, true_aspect = (math.log(height / width) for height, width in (shape, true_shape))
    fits_turned = abs(aspect + true_aspect) < ALIKE and abs(aspect - true_aspect) > FAR_APART
    return fits_turned or shape == true_shape[::-1]
