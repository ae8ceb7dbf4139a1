"""Videos that keep their maps in a part of their folder, as in MoCA-Mask's `<video>/GT`."""

import os
from functools import partial
from typing import TypeAlias

from regionkit._run.pairing import FileSet
from regionkit._run.patterns import Namer
from regionkit.foreground.folder.truth_folders import find_truths, folder_named, subfolders
from regionkit.io.folders import without_suffix

# For each video, the name of the folder in it that holds its maps; None if there is none.
Parts: TypeAlias = dict[str, str | None]
PRED_PART = "Pred"


def true_parts(root: str, named: str | None) -> Parts:
    """Find where each of a dataset's videos keeps its truths."""
    return {
        video: None if (inner := find_truths(path, named)) == path else os.path.basename(inner)
        for video, path in subfolders(root).items()
    }


def pred_side(root: str, patterns: list[Namer], videos: Parts) -> FileSet:
    """Find each video's predictions: in `Pred`, in a part named as its truth's is, or in itself."""
    homes, parts = subfolders(root), Parts()
    if len(homes) == 1 and (only := folder_named(root, PRED_PART)):  # the root is one video
        return side(only, patterns, {})
    for video in homes.keys() & videos:
        inside = partial(folder_named, homes[video])
        found = inside(PRED_PART) or inside(videos[video] or PRED_PART)
        parts[video] = found and os.path.basename(found)
    return side(root, patterns, parts)


def side(root: str, patterns: list[Namer], parts: Parts) -> FileSet:
    """Name `<video>/<part>/<frame>` as `<video>/<frame>`, and leave out the video's other parts."""

    def within_part(name_of: Namer, file: str) -> str:
        video, _, rest = file.partition("/")
        if not parts.get(video):
            return name_of(file)
        part, _, frame = rest.partition("/")
        return name_of(f"{video}/{frame}") if part == parts[video] else ""

    if not any(parts.values()):
        return FileSet.with_patterns(root, patterns)
    inside = [partial(within_part, name_of) for name_of in patterns or [without_suffix]]
    return FileSet(root, inside, bool(patterns))
