"""The work done on each frame of a video: read its two masks, and score each object."""

from dataclasses import dataclass
from typing import NamedTuple

from regionkit._core import foreground as core
from regionkit.foreground.video.masks import Kind, Objects, object_values, read_stored
from regionkit.io.files import FileError, blaming


class Frame(NamedTuple):
    """A frame's files, and the least that each is known to be from the rest of its video."""

    truth: str
    pred: str | None  # None for a frame that only shows which objects there are
    kinds: tuple[Kind, Kind] = (Kind.BINARY, Kind.BINARY)


class Side(NamedTuple):
    """How one mask was read, and the ids of its objects."""

    kind: Kind
    ids: tuple[int, ...]


class ScoredFrame(NamedTuple):
    """J and F of each object that is in either mask."""

    truth: Side
    pred: Side
    scores: dict[int, tuple[float, float]]


@dataclass(frozen=True)
class ScoreFrame:
    """Scores one frame."""

    objects: Objects

    def __call__(self, frame: Frame) -> ScoredFrame:
        """Read the frame's files and score them."""
        truth, true_shape, true_kind, true_values = self._read(frame.truth, frame.kinds[0])
        true_side = Side(true_kind, tuple(true_values))
        if frame.pred is None:
            return ScoredFrame(true_side, Side(frame.kinds[1], ()), {})
        pred, shape, kind, values = self._read(frame.pred, frame.kinds[1])
        if shape != true_shape:
            raise FileError(f"{frame.pred}: has shape {shape}, but its truth has {true_shape}")
        scores = {
            id_: core.j_and_f(pred, values.get(id_, b""), truth, true_values.get(id_, b""))
            for id_ in values | true_values
        }
        return ScoredFrame(true_side, Side(kind, tuple(values)), scores)

    def _read(
        self, path: str, least: Kind
    ) -> tuple[core.ObjectMask, tuple[int, ...], Kind, dict[int, bytes]]:
        stored = read_stored(path, self.objects)
        with blaming(path):
            mask = core.ObjectMask(stored.pixels)
        values = mask.values()
        kind = max(stored.kind(values), least)
        return mask, stored.pixels.shape, kind, object_values(values, kind, self.objects)
