"""Adding up images' rows, exactly."""

import copy

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit._base.worst import Worst
from regionkit._core import foreground as core
from regionkit.foreground.result import ForegroundResult
from regionkit.foreground.scorer import Scored, Scorer


class Sums:
    """Sums in fixed point, which are the same however the images were split, ordered or merged."""

    def __init__(self, row_size: int, per_image: bool) -> None:
        self.fixed_point = np.zeros((row_size, 2), np.int64)
        self.per_image: list[dict[str, float]] | None = [] if per_image else None
        self.worst: Worst[tuple[dict[str, str], Array]] = Worst()

    def add(self, row: Array, scorer: Scorer, image: dict[str, str] | None) -> None:
        """Add one image. Only one whose files `image` names can be among the worst."""
        core.add_exactly(self.fixed_point, row)
        if self.per_image is not None:
            self.per_image.append(scorer.scores(row, 1))
        if image is not None:
            self.worst.add(scorer.merit(row), (image, row))

    def merge(self, other: "Sums") -> None:
        """Add the images of other sums."""
        self.fixed_point += other.fixed_point
        if self.per_image is not None:
            self.per_image += other.per_image or []


class Totals:
    """The scores of a set of images.

    Bytes of 0 and 1 are masks if all the predictions are like that, and faint maps if any is
    brighter. Until one is, both readings are added up.
    """

    def __init__(self, scorer: Scorer, per_image: bool) -> None:
        self.scorer = scorer
        self.images = self.empty_truths = 0
        self._sums = Sums(scorer.row_size, per_image)
        self._narrow_sums: Sums | None = None  # None for as long as they would be the same
        self._has_narrow_map = self._has_bright_map = False

    @property
    def is_narrow(self) -> bool:
        """Whether the predictions are read as running to 1 or 255, below their type's white."""
        return self._has_narrow_map and not self._has_bright_map

    @property
    def sums(self) -> Sums:
        """The sums under the reading that fits all the predictions so far."""
        return (self.is_narrow and self._narrow_sums) or self._sums

    def add(self, scored: Scored, image: dict[str, str] | None = None) -> bool:
        """Add one image, and tell whether it counts or is skipped for its empty truth."""
        row, narrow_row, is_narrow, is_bright = scored
        self._has_narrow_map |= is_narrow
        self._has_bright_map |= is_bright
        if row[0]:
            self.empty_truths += 1
            if self.scorer.protocol.skip_empty:
                return False
        self.images += 1
        if not self._has_bright_map and (self._narrow_sums or narrow_row is not row):
            self._forked().add(narrow_row, self.scorer, image)
        self._sums.add(row, self.scorer, image)
        return True

    def merge(self, other: "Totals") -> None:
        """Add the images of other totals, which must have the same options."""
        self.images += other.images
        self.empty_truths += other.empty_truths
        self._has_narrow_map |= other._has_narrow_map
        self._has_bright_map |= other._has_bright_map
        if self._narrow_sums or other._narrow_sums:
            self._forked().merge(other._narrow_sums or other._sums)
        self._sums.merge(other._sums)

    def result(self) -> ForegroundResult:
        """Return the scores of the images so far."""
        if not self.images:
            raise InputError(
                f"no image was scored: all {self.empty_truths} truths are empty, and were skipped"
                if self.empty_truths
                else "no image has been scored yet: call update() first"
            )
        sums = self.sums
        total = sums.fixed_point[:, 0] * 2.0**-30 + sums.fixed_point[:, 1] * 2.0**-60
        scores, per_image = self.scorer.scores(total, self.images), None
        if sums.per_image is not None:
            per_image = {key: np.array([image[key] for image in sums.per_image]) for key in scores}
        return ForegroundResult(
            scores=scores,
            curves=self.scorer.curves(total, self.images),
            images=self.images,
            empty_truths=self.empty_truths,
            protocol=self.scorer.protocol._asdict(),
            per_image=per_image,
            narrow_range=self.is_narrow,
        )

    def _forked(self) -> Sums:
        self._narrow_sums = self._narrow_sums or copy.deepcopy(self._sums)
        return self._narrow_sums
