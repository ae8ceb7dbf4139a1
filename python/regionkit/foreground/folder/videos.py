"""A dataset's videos: each folder of frames is one. Which frames count, and how they average."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias

from regionkit._base.checks import one_of, whole_number
from regionkit._base.errors import InputError
from regionkit.foreground.video_means import Average
from regionkit.io.files import FileError
from regionkit.io.folders import Folder

Benchmark: TypeAlias = Literal["sun-seg", "moca-mask"]


class Trim(NamedTuple):
    """How many frames are left out at each end of a video."""

    first: int = 0
    last: int = 0

    @classmethod
    def checked(cls, trim: Sequence[int]) -> "Trim":
        """Make one from a caller's pair."""
        if not isinstance(trim, tuple | list) or len(trim) != 2:
            raise InputError(f"trim must be two numbers of frames, as in (1, 1), not {trim!r}")
        return cls(*(whole_number(frames, "each of trim") for frames in trim))

    def kept(self, frames: list[int], truths: Folder) -> list[int]:
        """Return what is left of one video's frames."""
        if len(frames) <= sum(self):
            raise FileError(
                f"{truths.path(frames[0])}: its video has {len(frames)} frames, so none is left "
                f"without the first {self.first} and last {self.last}: give a smaller --trim (trim)"
            )
        return frames[self.first : len(frames) - self.last]


class VideoRules(NamedTuple):
    """How a dataset with folders of frames is scored."""

    average: Average
    trim: Trim


BENCHMARKS = {
    "sun-seg": VideoRules("videos", Trim(1, 1)),
    "moca-mask": VideoRules("videos", Trim(0, 2)),
}


def video_rules(
    benchmark: Benchmark | None, average: Average | None, trim: Sequence[int] | None
) -> VideoRules | None:
    """Return the rules that a caller's options give, if any of them is given."""
    if benchmark is None and average is None and trim is None:
        return None
    usual = VideoRules("images", Trim())
    if benchmark is not None:
        usual = BENCHMARKS[one_of(benchmark, "benchmark", BENCHMARKS)]
    return VideoRules(
        usual.average if average is None else one_of(average, "average", ("images", "videos")),
        usual.trim if trim is None else Trim.checked(trim),
    )


def video_of(name: str) -> str:
    """Return the folder in a frame's name: "" for one at the top."""
    return name.rpartition("/")[0]


def frames_by_video(names: Iterable[str]) -> dict[str, list[int]]:
    """Return the places of each video's frames, in the order of their numbers: 9 before 10."""
    videos = defaultdict(list)
    for at, name in enumerate(names):
        parts = re.split(r"([0-9]+)", name)
        order = [int(part) if odd % 2 else part for odd, part in enumerate(parts)]
        videos[video_of(name)].append((order, at))
    return {video: [at for _, at in sorted(frames)] for video, frames in videos.items()}


def chosen_frames(truths: Folder, trim: Trim) -> Sequence[int]:
    """Return the places of the frames to score, one video after another."""
    if any(trim):
        return [
            at for frames in frames_by_video(truths).values() for at in trim.kept(frames, truths)
        ]
    places = range(len(truths))
    is_nested = len({file.count("/") for file in truths.files}) > 1
    # Sorted by name, the files of a folder may lie on both sides of a folder within it.
    return sorted(places, key=lambda at: video_of(truths.name(at))) if is_nested else places
