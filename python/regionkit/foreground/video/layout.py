"""Finding the videos in a folder, and pairing their frames."""

import os
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit._run.pairing import FileSet, Pairing
from regionkit._run.patterns import Patterns, namers
from regionkit.foreground.folder.truth_folders import dataset_name, subfolders
from regionkit.foreground.folder.videos import Trim, frames_by_video
from regionkit.foreground.video.job import Frame
from regionkit.io.files import FileError, PathLike
from regionkit.io.folders import Folder
from regionkit.io.masks import MASK_SUFFIXES
from regionkit.io.text import read_text

# Where DAVIS and the datasets that copy it keep their truth.
_INNER_FOLDERS = "Annotations", "480p"


class PairedVideos(NamedTuple):
    """Each video's frames in order, after any that are trimmed from its start."""

    dataset: str
    frames: dict[str, list[Frame]]
    unpaired: int


def find_videos(
    pred: PathLike,
    truth: PathLike,
    only: Iterable[str] | PathLike | None,
    trim: Trim,
    pred_pattern: Patterns,
    truth_pattern: Patterns,
) -> PairedVideos:
    """Pair up all the files. A frame that is trimmed needs no prediction."""
    root, wanted = _inside(truth), _video_names(only)
    places: dict[str, list[int]] = {}

    def select(truths: Folder) -> list[int]:
        places.update(frames_by_video(truths))
        if missing := [name for name in wanted or () if name not in places]:
            raise FileError(f"{root}: has no folder of masks for {listing(missing)}")
        for name in [name for name in places if wanted and name not in wanted]:
            del places[name]
        return [at for frames in places.values() for at in trim.kept(frames, truths)]

    pairing = Pairing(
        FileSet.with_patterns(root, namers(truth_pattern, "truth_pattern", MASK_SUFFIXES)),
        [FileSet.with_patterns(_inside(pred), namers(pred_pattern, "pred_pattern", MASK_SUFFIXES))],
        MASK_SUFFIXES,
        select=select,
        advice="To score only some of the videos, give --videos (videos)",
    )
    dataset = dataset_name(outside(truth))
    paths, frames = (paths for _, paths in pairing), {}
    for name, video in places.items():
        # The frames that are left out at the start still show which objects there are.
        start = [Frame(pairing.truths.path(at), None) for at in video[: trim.first]]
        kept = islice(paths, len(video) - sum(trim))
        frames[name or dataset] = start + [Frame(truth_path, path) for truth_path, path in kept]
    return PairedVideos(dataset, frames, pairing.unpaired[0])


def outside(folder: PathLike) -> Path:
    """Return the folder that has a name of its own: `DAVIS`, for `DAVIS/Annotations/480p`."""
    path = Path(os.path.abspath(folder))
    for name in reversed(_INNER_FOLDERS):
        path = path.parent if path.name == name else path
    return path


def _inside(root: PathLike) -> str:
    folder = os.fspath(root)
    for name in _INNER_FOLDERS:
        folder = subfolders(folder).get(name, folder)
    return folder


def _video_names(only: Iterable[str] | PathLike | None) -> dict[str, None] | None:
    if only is None:
        return None
    names: list[str] = []
    for one in [only] if isinstance(only, str | os.PathLike) else only:
        given = os.fspath(one)
        lines = read_text(given).splitlines() if given.lower().endswith(".txt") else [given]
        names += filter(None, map(str.strip, lines))
    if not names:
        raise InputError("videos is empty: name at least one")
    return dict.fromkeys(names)
