"""Adding up images' rows, exactly."""

import numpy as np

from regionkit._arrays import Array
from regionkit._core import foreground as core
from regionkit._errors import InputError
from regionkit.foreground.results import ForegroundResult
from regionkit.foreground.scorer import Scorer


class Totals:
    """Sums in fixed point, which are the same however the images were split, ordered or merged."""

    def __init__(self, scorer: Scorer, per_image: bool) -> None:
        self.scorer = scorer
        self.images = self.empty_truths = 0
        self._sums = np.zeros((self.scorer.row_size, 2), np.int64)
        self._per_image: list[dict[str, float]] | None = [] if per_image else None

    def add(self, row: Array) -> bool:
        """Add one image's row, and tell whether it counts or is skipped for its empty truth."""
        if row[0]:
            self.empty_truths += 1
            if self.scorer.protocol.skip_empty:
                return False
        self.images += 1
        core.add_exactly(self._sums, row)
        if self._per_image is not None:
            self._per_image.append(self.scorer.scores(row, 1))
        return True

    def merge(self, other: "Totals") -> None:
        """Add the images of other totals, which must have the same options."""
        self.images += other.images
        self.empty_truths += other.empty_truths
        self._sums += other._sums
        if self._per_image is not None:
            self._per_image += other._per_image or []

    def result(self) -> ForegroundResult:
        """Return the scores of the images so far."""
        if not self.images:
            raise InputError(
                f"no image was scored: all {self.empty_truths} truths are empty, and were skipped"
                if self.empty_truths
                else "no image has been scored yet: call update() first"
            )
        total = self._sums[:, 0] * 2.0**-30 + self._sums[:, 1] * 2.0**-60
        scores, per_image = self.scorer.scores(total, self.images), None
        if self._per_image is not None:
            per_image = {key: np.array([image[key] for image in self._per_image]) for key in scores}
        return ForegroundResult(
            scores=scores,
            curves=self.scorer.curves(total, self.images),
            images=self.images,
            empty_truths=self.empty_truths,
            protocol=self.scorer.protocol._asdict(),
            per_image=per_image,
        )
