"""Scoring a folder of videos' masks."""

import math
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from itertools import islice
from typing import get_args

from regionkit._base.checks import one_of
from regionkit._run.patterns import Patterns
from regionkit._run.runner import Progress, run
from regionkit.foreground.folder.videos import Trim
from regionkit.foreground.video.job import ScoreFrame
from regionkit.foreground.video.layout import find_videos, outside
from regionkit.foreground.video.masks import Objects
from regionkit.foreground.video.objects import Video
from regionkit.foreground.video.result import LABELS, VideoResult
from regionkit.io.files import FileError, PathLike


def evaluate_video(
    pred_folder: PathLike,
    truth_folder: PathLike,
    *,
    videos: Iterable[str] | PathLike | None = None,
    trim: Sequence[int] = (1, 1),
    objects: Objects = "auto",
    from_appearance: bool = False,
    pred_pattern: Patterns = None,
    truth_pattern: Patterns = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> VideoResult:
    """Score tracked objects by J and F, as DAVIS 2017's semi-supervised task does.

    Parameters
    ----------
    pred_folder, truth_folder
        A folder of frames for each video, or the frames of one. An object has the same id in both.
    videos
        Score only these: their names, or a `.txt` file with one on each line, such as `val.txt`.
    trim
        How many frames to leave out at the start and at the end of each video.
    objects
        "auto" reads ids, with 255 as background, or else 0 and 255 as one object. "merged" scores
        all ids as one object, and takes a soft map's pixels above mid-grey. With "values", every
        value but 0 is an object.
    from_appearance
        Start every object at the first scored frame where it is in either mask, as vos-benchmark
        does. By default, only objects that the truth's first frame lacks start so.
    pred_pattern, truth_pattern
        How that side's files are named, such as "{name}_mask.png".
    workers
        The number of threads. By default, the CPUs that this process may use.
    executor
        Any `concurrent.futures.Executor`, to use in place of threads.
    progress
        Called with the number of frames done, and their total.

    Returns
    -------
    VideoResult
        The means, and each object's scores.

    Examples
    --------
    In the folder that `regionkit demo` writes, with its four masks standing in for a video:

    >>> import regionkit as rk
    >>> result = rk.evaluate_video("semantic/pred", "semantic/truth")
    >>> 0.5 < result.j_mean < 1
    True
    """
    job, ends = ScoreFrame(one_of(objects, "objects", get_args(Objects))), Trim.checked(trim)
    found = find_videos(pred_folder, truth_folder, videos, ends, pred_pattern, truth_pattern)
    frames = [frame for video in found.frames.values() for frame in video]
    parts = run(job, frames, len(frames), workers=workers, executor=executor, progress=progress)
    scored, empty_videos, extra_objects = [], 0, 0
    for name, its_frames in found.frames.items():
        video = Video(name, its_frames, list(islice(parts, len(its_frames))), job)
        scored += (its_objects := video.objects(bool(from_appearance)))
        empty_videos += not its_objects
        extra_objects += len(video.extra_ids)
    next(parts, None)  # lets the runner report its last frames, and end
    if not scored:
        raise FileError(f"{truth_folder}: no mask in it holds an object")
    means = {s: math.fsum(getattr(one, s) for one in scored) / len(scored) for s in LABELS}
    return VideoResult(
        **means,
        objects=scored,
        method=outside(pred_folder).name,
        dataset=found.dataset,
        videos=len(found.frames),
        frames=sum(frame.pred is not None for frame in frames),
        empty_videos=empty_videos,
        extra_objects=extra_objects,
        unpaired=found.unpaired,
        protocol={"trim": [*ends], "objects": objects, "from_appearance": bool(from_appearance)},
    )
