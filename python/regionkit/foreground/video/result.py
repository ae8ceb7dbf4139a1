"""J and F of a set of videos, and of each object in them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from regionkit._base.arrays import Array
from regionkit._base.results import Result
from regionkit._base.tables import Cell, Table

LABELS = {
    "jf_mean": "J&F",
    "j_mean": "J mean",
    "j_recall": "J recall",
    "j_decay": "J decay",
    "f_mean": "F mean",
    "f_recall": "F recall",
    "f_decay": "F decay",
}


@dataclass(frozen=True, repr=False, eq=False)
class ObjectScores(Result):
    """One object of one video. `VideoResult` describes the fields."""

    video: str
    id: int
    j_mean: float
    j_recall: float
    j_decay: float
    f_mean: float
    f_recall: float
    f_decay: float
    is_late: bool
    j: Array
    f: Array
    jf_mean: float = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "jf_mean", (self.j_mean + self.f_mean) / 2)


@dataclass(frozen=True, repr=False, eq=False)
class VideoResult(Result):
    """DAVIS's scores: averaged over each object's frames, and then over all objects.

    Attributes
    ----------
    jf_mean
        The mean of `j_mean` and `f_mean`.
    j_mean, f_mean
        J is an object's IoU, and F is the F1 of its boundary.
    j_recall, f_recall
        The share of frames that score above 0.5.
    j_decay, f_decay
        The mean of the first quarter of the frames, less that of the last.
    objects
        Each object's `video`, `id` and seven scores, its `j` and `f` in each scored frame, and
        whether it `is_late`: missing from its video's first frame.
    method, dataset
        The names of the two folders.
    videos, frames
        How many were scored.
    empty_videos
        How many of those videos have no object in their truth, and so no score.
    extra_objects
        How many predicted objects have an id that their video's truth lacks. They have no score.
    unpaired
        How many predicted frames had no truth.
    protocol
        The options that the scores depend on.

    Examples
    --------
    In the folder that `regionkit demo` writes:

    >>> import regionkit as rk
    >>> result = rk.evaluate_video("semantic/truth", "semantic/truth")
    >>> result.jf_mean, result.frames, result.objects[0].j.tolist()
    (1.0, 2, [1.0, 1.0])
    """

    jf_mean: float
    j_mean: float
    j_recall: float
    j_decay: float
    f_mean: float
    f_recall: float
    f_decay: float
    objects: Sequence[ObjectScores]
    method: str
    dataset: str
    videos: int
    frames: int
    empty_videos: int
    extra_objects: int
    unpaired: int
    protocol: dict[str, object]

    def tables(self) -> list[Table]:
        """Return a table by object, and one of the means.

        Returns
        -------
        list of Table
            What `print` and notebooks show.
        """
        rows: list[list[Cell]] = [
            [o.video, o.id, len(o.j), *(getattr(o, s) for s in LABELS)] for o in self.objects
        ]
        means = [self.method, *(getattr(self, score) for score in LABELS)]
        return [
            Table("Objects", ["Video", "Object", "Frames", *LABELS.values()], rows),
            Table(self.dataset, ["Method", *LABELS.values()], [means], self._note()),
        ]

    def _note(self) -> str:
        counts = {
            "Videos": self.videos,
            "objects": len(self.objects),
            "frames": self.frames,
            "objects that appear late, scored from then on": sum(o.is_late for o in self.objects),
            "videos without an object": self.empty_videos,
            "predicted objects without a truth": self.extra_objects,
            "predicted frames without a truth": self.unpaired,
        }
        return "; ".join(f"{what}: {count}" for what, count in counts.items() if count) + "."
