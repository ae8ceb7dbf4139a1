"""From a video's scored frames to the scores of its objects."""

import math
from collections.abc import Sequence

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.checks import listing
from regionkit.foreground.video.job import Frame, ScoredFrame, ScoreFrame
from regionkit.foreground.video.masks import MERGE, SETTLE, Kind
from regionkit.foreground.video.result import ObjectScores
from regionkit.io.files import FileError

# DAVIS lets a method propose this many objects. More that the truth lacks are a soft map's shades.
MAX_EXTRA_IDS = 20


class Video:
    """A video's frames, all read in the same way."""

    def __init__(
        self, name: str, frames: Sequence[Frame], scored: Sequence[ScoredFrame], job: ScoreFrame
    ) -> None:
        self.name, self._frames, self._scored = name, frames, scored
        kinds = max(one.truth.kind for one in scored), max(one.pred.kind for one in scored)
        if job.objects == "auto":
            self._refuse_shades()
        if job.objects != "values":
            # White alone is an object, but it is void if other frames number theirs.
            self._scored = [
                job(frame._replace(kinds=kinds)) if _is_misread(one, kinds) else one
                for frame, one in zip(frames, scored, strict=True)
            ]
        self.true_ids = sorted({id_ for one in self._scored for id_ in one.truth.ids})
        self.pred_ids = sorted({id_ for one in self._scored for id_ in one.pred.ids})
        self.extra_ids = sorted({*self.pred_ids} - {*self.true_ids})
        if job.objects == "auto":
            self._refuse_unlike_ids(kinds)

    def objects(self, from_appearance: bool) -> list[ObjectScores]:
        """Score each object of the truth. Where both masks lack it, it scores 1.

        So one that comes late is scored only from then on, or it would gain from being absent.
        """
        counted = [one for f, one in zip(self._frames, self._scored, strict=True) if f.pred]
        found = []
        for id_ in self.true_ids:
            is_late = id_ not in self._scored[0].truth.ids
            waits = is_late or from_appearance
            if waits and not any(id_ in one.truth.ids for one in counted):
                continue
            seen = (at for at, one in enumerate(counted) if id_ in one.scores)
            start = next(seen) if waits else 0
            j, f = np.array([one.scores.get(id_, (1.0, 1.0)) for one in counted[start:]]).T
            found.append(ObjectScores(self.name, id_, *_summary(j), *_summary(f), is_late, j, f))
        return found

    def _refuse_shades(self) -> None:
        for frame, one in zip(self._frames, self._scored, strict=True):
            for path, side in (frame.truth, one.truth), (frame.pred, one.pred):
                if side.kind == Kind.SHADES:
                    raise FileError(f"{path}: seems to hold shades of grey, not ids. {SETTLE}")

    def _refuse_unlike_ids(self, kinds: tuple[Kind, Kind]) -> None:
        if not (self.true_ids and self.pred_ids):
            return
        is_mixed = Kind.BINARY in kinds and {*self.true_ids, *self.pred_ids} != {1}
        if is_mixed or self.extra_ids == self.pred_ids or len(self.extra_ids) > MAX_EXTRA_IDS:
            true_ids, pred_ids = (
                "one white object" if kind == Kind.BINARY else f"the ids {listing(ids, 5)}"
                for kind, ids in zip(kinds, (self.true_ids, self.pred_ids), strict=True)
            )
            shares_ids = not is_mixed and self.extra_ids != self.pred_ids
            raise FileError(
                f"{self._frames[-1].pred}: its video has {pred_ids}, but its truth has {true_ids}. "
                f"{SETTLE if shares_ids else MERGE}"
            )


def _is_misread(frame: ScoredFrame, kinds: tuple[Kind, Kind]) -> bool:
    sides = zip((frame.truth, frame.pred), kinds, strict=True)
    return any(side.ids and side.kind != kind for side, kind in sides)


def _summary(values: Array) -> tuple[float, float, float]:
    """Return the mean, the recall and the decay. Quarters share their end frames, as in DAVIS."""
    last = len(values) - 1
    first_quarter, last_quarter = values[: (last + 2) // 4 + 1], values[(3 * last + 2) // 4 :]
    return _mean(values), _mean(values > 0.5), _mean(first_quarter) - _mean(last_quarter)


def _mean(values: Array) -> float:
    return math.fsum(values.tolist()) / len(values)
