"""Finding the people, and which of their files show the same image."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit._run.affixes import NO_PARTNER, Affixes, pair_names
from regionkit._run.methods import distinct_names
from regionkit._run.pairing import FileSet, Pairing
from regionkit._run.patterns import GIVE_PATTERNS, Patterns, namers
from regionkit.consensus.folder.output import is_output
from regionkit.io.files import FileError, PathLike, blaming
from regionkit.io.folders import Folder, visible_entries, without_suffix
from regionkit.io.masks import LOSSY_SUFFIXES, MASK_SUFFIXES, VOLUME_SUFFIXES

People: TypeAlias = PathLike | Sequence[PathLike] | Mapping[str, PathLike]
GIVE_PATTERN = "say how the files are named with --pattern (pattern), such as '{name}_mask.png'"


class Image(NamedTuple):
    """One image's files. The first sets the format and the geometry of the output."""

    name: str
    people: tuple[str, ...]
    paths: tuple[str, ...]

    @property
    def file(self) -> str:
        """The output's path within its folder."""
        suffix = self.paths[0][len(without_suffix(self.paths[0])) :]
        return self.name + (".png" if suffix.lower() in LOSSY_SUFFIXES else suffix)


def people_folders(people: People, outputs: Sequence[Path]) -> dict[str, Path]:
    """Name each person's folder. One folder alone holds those of the people."""
    if isinstance(people, Mapping):
        folders = {str(name): Path(folder) for name, folder in people.items()}
    else:
        paths = [Path(people)] if isinstance(people, str | os.PathLike) else [*map(Path, people)]
        paths = _inside(paths[0], outputs) if len(paths) == 1 else paths
        _refuse_overlaps(paths)
        folders = dict(zip(distinct_names(paths), paths, strict=True))
    if len(folders) < 2:
        raise InputError("give the folders of two people or more, or one folder that holds them")
    _refuse_overlaps([*folders.values(), *outputs])
    return dict(sorted(folders.items()))


def _inside(parent: Path, outputs: Sequence[Path]) -> list[Path]:
    """Earlier results that lie beside the people are nobody's masks."""
    taken = set(map(Path.resolve, outputs))
    with blaming(parent):
        folders = [Path(entry.path) for entry in visible_entries(parent) if entry.is_dir()]
        # An output that holds a stranger's files stays in the list, and is then refused.
        unused = [f for f in folders if f.resolve() in taken and not any(visible_entries(f))]
    return [folder for folder in folders if not (is_output(folder) or folder in unused)]


def _refuse_overlaps(folders: Sequence[Path]) -> None:
    places: dict[Path, Path] = {}
    for place, folder in sorted((folder.resolve(), folder) for folder in folders):
        for above in filter(places.__contains__, (place, *place.parents)):
            how = "is given twice" if above == place else f"lies inside {places[above]}"
            raise FileError(
                f"{folder}: {how}, but each person and each output needs its own folder"
            )
        places[place] = folder


def find_images(folders: Mapping[str, Path], pattern: Patterns) -> list[Image]:
    """Gather the files by name, in the order of the names."""
    naming = namers(pattern, "pattern", MASK_SUFFIXES)
    listed = {who: _listed(FileSet.with_patterns(root, naming)) for who, root in folders.items()}
    images: dict[str, dict[str, str]] = {}
    for person, folder in sorted(listed.items(), key=lambda item: -len(item[1])):
        names = list(folder)
        if images and images.keys().isdisjoint(names):
            names, images = _under_common_names(names, images, folders)
        for at, name in enumerate(names):
            if not {"", ".", ".."}.isdisjoint(name.split("/")):
                raise FileError(f"{folder.path(at)}: leaves no name for its image: {GIVE_PATTERN}")
            images.setdefault(name, {})[person] = folder.path(at)
    return [_image(name, files) for name, files in sorted(images.items())]


def _listed(files: FileSet) -> Folder:
    try:
        return Pairing(files, [], MASK_SUFFIXES, LOSSY_SUFFIXES).truths
    except FileError as error:
        raise FileError(str(error).replace(GIVE_PATTERNS, GIVE_PATTERN)) from None


def _under_common_names(
    names: list[str], images: dict[str, dict[str, str]], people: Iterable[str]
) -> tuple[list[str], dict[str, dict[str, str]]]:
    """Drop words such as `_mask`, or a person's name, if that makes the names match.

    No others: `north_1` and `south_1` may be from two batches that went to different people.
    """
    match = pair_names(names, list(images))
    words = "|".join(map(re.escape, sorted(people, key=len, reverse=True)))
    for affixes in match.ours, match.theirs:
        if not Affixes(*(re.sub(words, "", part, flags=re.I) for part in affixes)).are_kinds():
            return names, images
    known = [match.theirs.drop(name) or name for name in images]
    own = [
        match.ours.drop(name) if at == NO_PARTNER else known[at]
        for name, at in zip(names, match.partners, strict=True)
    ]
    return own, dict(zip(known, images.values(), strict=True))


def _image(name: str, files: Mapping[str, str]) -> Image:
    def rank(person: str) -> tuple[bool, bool, str]:
        path = files[person].lower()
        return not path.endswith(VOLUME_SUFFIXES), path.endswith(LOSSY_SUFFIXES), person

    people = tuple(sorted(files, key=rank))
    return Image(name, people, tuple(files[person] for person in people))


def refuse_loners(images: Sequence[Image], folders: Mapping[str, Path]) -> None:
    """Someone who shares no image with anyone has most likely named the files in another way."""
    together = {person for image in images if len(image.people) > 1 for person in image.people}
    if loners := [person for person in folders if person not in together]:
        names = [image.name for image in images if loners[0] in image.people]
        raise FileError(
            f"{folders[loners[0]]}: nobody else has any of its images: {listing(names, 3)}. If the "
            f"names differ, {GIVE_PATTERN}; if that is right, give --min-people 1 (min_people)"
        )
