"""Adding up the scores of a set of images."""

import copy
from typing import NamedTuple

import numpy as np

from regionkit._base.errors import InputError
from regionkit._base.worst import Worst
from regionkit.foreground.exact_means import ExactMeans
from regionkit.foreground.measures.measure import Values
from regionkit.foreground.result import ForegroundResult
from regionkit.foreground.scorer import Scored, Scorer
from regionkit.foreground.video_means import Average, VideoMeans


class Keeping(NamedTuple):
    """What is kept of the images, besides their sums."""

    per_image: bool
    by_video: bool = False  # the mean over videos too
    samples: Average | None = None  # the values of each image or video, for resampling


class _Sums:
    """What is kept of the images, as read at one bit depth."""

    def __init__(self, scorer: Scorer, keeping: Keeping) -> None:
        shapes = {measure.name: measure.shape for measure in scorer.computed}
        self.exact = ExactMeans(shapes)
        self.videos = VideoMeans(shapes, keeping.samples == "videos") if keeping.by_video else None
        self.per_image: list[dict[str, float]] | None = [] if keeping.per_image else None
        self.each: list[Values] | None = [] if keeping.samples == "images" else None
        self.worst: Worst[tuple[dict[str, str], Values]] = Worst()

    def add(self, values: Values, scorer: Scorer, files: dict[str, str] | None, video: str) -> None:
        self.exact.add(values)
        if self.videos:
            self.videos.add(video, values)
        if self.per_image is not None:
            self.per_image.append(scorer.scores(values))
        if self.each is not None:
            self.each.append(values)
        if files is not None:
            self.worst.add(scorer.sort_key(values), (files, values))

    def merge(self, other: "_Sums") -> None:
        self.exact.merge(other.exact)
        if self.per_image is not None:
            self.per_image += other.per_image or []


class Totals:
    """The scores of a set of images.

    Bytes of 0 and 1 are masks if all the predictions are like that, and faint maps if any is
    brighter. Until one is, sums are kept for both bit depths.
    """

    def __init__(self, scorer: Scorer, keeping: Keeping) -> None:
        self.scorer = scorer
        self.images = self.empty_truths = 0
        self._sums = _Sums(scorer, keeping)
        self._low_depth_sums: _Sums | None = None  # None for as long as they would be the same
        self._depths: set[str] = set()

    def add(self, scored: Scored, files: dict[str, str] | None = None, video: str = "") -> bool:
        """Add one image, unless it is skipped for its empty truth, and tell whether it was added.

        Only an image whose `files` are named can be among the worst.
        """
        values, low_depth_values, depth, is_empty = scored
        self._depths.add(depth)
        self.empty_truths += is_empty
        if is_empty and self.scorer.protocol.skip_empty:
            return False
        self.images += 1
        if "full" not in self._depths and (self._low_depth_sums or low_depth_values is not values):
            self._forked().add(low_depth_values, self.scorer, files, video)
        self._sums.add(values, self.scorer, files, video)
        return True

    def merge(self, other: "Totals") -> None:
        """Add the images of other totals, which must have the same options and no videos."""
        self.images += other.images
        self.empty_truths += other.empty_truths
        self._depths |= other._depths
        if self._low_depth_sums or other._low_depth_sums:
            self._forked().merge(other._low_depth_sums or other._sums)
        self._sums.merge(other._sums)

    def result(self, average: Average = "images") -> ForegroundResult:
        """Return the scores of the images so far."""
        if not self.images:
            raise InputError(
                f"no image was scored: all {self.empty_truths} truths are empty, and were skipped"
                if self.empty_truths
                else "no image has been scored yet: call update() first"
            )
        scorer, kept = self.scorer, self._kept()
        means, other = kept.exact.means(self.images), kept.videos.means() if kept.videos else None
        if average == "videos":
            means, other = other, means
        scores, per_image = scorer.scores(means), None
        if kept.per_image is not None:
            per_image = {key: np.array([image[key] for image in kept.per_image]) for key in scores}
        return ForegroundResult(
            scores=scores,
            curves=scorer.curves(means),
            images=self.images,
            empty_truths=self.empty_truths,
            protocol=scorer.protocol._asdict(),
            per_image=per_image,
            narrow_range=self._is_low_depth(),
            average=average,
            videos=kept.videos.count if kept.videos else 0,
            other_average=None if other is None else scorer.scores(other),
            worst=[files | scorer.scores(values) for files, values in kept.worst] or (),
        )

    def samples(self) -> list[Values]:
        """Return the values that were kept for resampling. Call it after `result`."""
        kept = self._kept()
        return kept.each or (kept.videos and kept.videos.each) or []

    def _is_low_depth(self) -> bool:
        return self._depths - {"either"} == {"low"}

    def _kept(self) -> _Sums:
        return (self._is_low_depth() and self._low_depth_sums) or self._sums

    def _forked(self) -> _Sums:
        self._low_depth_sums = self._low_depth_sums or copy.deepcopy(self._sums)
        return self._low_depth_sums
