"""One label for each name of a segment, in all the people's 3D Slicer files."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, count
from typing import NamedTuple

from regionkit.consensus.folder.layout import Image
from regionkit.io.files import FileError
from regionkit.io.nrrd import SUFFIXES
from regionkit.io.segments import Segments, read_segments

_WAYS_OUT = (
    "Give each structure one name in all the files, or merge by the numbers with --ignore-names "
    "(ignore_names)"
)


class _File(NamedTuple):
    person: str
    path: str
    segments: Segments


def common_segments(images: Sequence[Image]) -> Segments:
    """Return the segments of the merged masks. Each keeps its first label, if that is free."""
    files = [
        _File(person, path, read_segments(path) if path.lower().endswith(SUFFIXES) else {})
        for image in images
        for person, path in zip(image.people, image.paths, strict=True)
    ]
    named = [(label, s) for file in files for label, s in file.segments.items() if s.key]
    first = {segment.key: (label, segment) for label, segment in reversed(named)}
    pairs = {(label, segment.key) for label, segment in named}
    if not len(pairs) == len(first) == len({label for label, _ in pairs}):
        _refuse_unclear_names(files)
    free = count(max((label for label, _ in first.values()), default=0) + 1)
    common = {}
    for key in dict.fromkeys(segment.key for _, segment in named):
        label, segment = first[key]
        common[next(free) if label in common else label] = segment
    return common


def _refuse_unclear_names(files: Sequence[_File]) -> None:
    """Where the numbers disagree, the names alone must tell which segments are the same."""
    users: dict[str, set[str]] = defaultdict(set)
    for person, _, segments in files:
        for segment in segments.values():
            users[segment.key].add(person)
    groups = {frozenset(people): key for key, people in users.items() if key}
    for one, other in combinations(groups, 2):
        if one.isdisjoint(other):
            raise FileError(
                f"{min(one)} has a segment {groups[one]!r} and {min(other)} has {groups[other]!r}, "
                f"which may be the same, as nobody has both. {_WAYS_OUT}"
            )
    for _, path, segments in files:
        if not (segments and all(segment.key for segment in segments.values())):
            raise FileError(
                f"{path}: does not name all its labels, and the files that do are numbered in "
                f"different ways. {_WAYS_OUT}"
            )
