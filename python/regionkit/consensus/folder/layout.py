"""Finding the people, and which of their files show the same image."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit._run.affixes import NO_PARTNER, Affixes, pair_names
from regionkit._run.methods import distinct_names
from regionkit._run.pairing import FileSet, list_side
from regionkit._run.patterns import Patterns, namers
from regionkit.consensus.folder.output import is_output
from regionkit.io.files import FileError, PathLike, blaming
from regionkit.io.folders import visible_entries, without_suffix
from regionkit.io.masks import LOSSY_SUFFIXES, MASK_SUFFIXES, VOLUME_SUFFIXES

People: TypeAlias = PathLike | Sequence[PathLike] | Mapping[str, PathLike]
GIVE_PATTERN = "say how the files are named with --pattern (pattern), such as '{name}_mask.png'"
# Whom or what each folder is for.
FolderRule: TypeAlias = Literal["auto", "people", "images"]
FOLDER_RULES: tuple[FolderRule, ...] = ("auto", "people", "images")
_IMAGE_NAME = re.compile(
    r"(?:case|patient|pat|subject|sub|scan|study|image|img|brats\D*)[\W_]*\d.*|\d\d+", re.IGNORECASE
)
_PERSON_NAME = re.compile(
    r"(?:.*[\W_])?(?:rater|annotator|observer|reader|expert|person|worker)[\W_]*\d\d?",
    re.IGNORECASE,
)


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


def find_images(folders: Mapping[str, Path], pattern: Patterns, rule: FolderRule) -> list[Image]:
    """Gather each image's files, in the order of the images' names."""
    files = _by_name(folders, pattern)
    if rule == "auto":
        _refuse_image_folders(folders, files)
    if rule == "images":
        by_folder: dict[str, dict[str, str]] = {name: {} for name in folders}
        for person, own in files.items():
            for name, path in own.items():
                by_folder[name][person] = path
        if unfit := [
            name for name in folders if name in ("", ".", "..") or Path(name).name != name
        ]:
            raise InputError(f"each image's folder needs a plain name of its own, not {unfit[0]!r}")
        files = by_folder
    return [_image(name, own) for name, own in sorted(files.items())]


def _refuse_image_folders(folders: Iterable[str], files: Mapping[str, object]) -> None:
    """Taken for people, such folders would have different patients merged with each other."""
    people_like = [name for name in files if _PERSON_NAME.fullmatch(name)]
    if all(map(_IMAGE_NAME.fullmatch, folders)) or 2 * len(people_like) > len(files):
        raise InputError(
            f"the folders {listing(list(folders), 2)} hold {listing(sorted(files), 2)}. If each is "
            "one image, with a file for each person, give --folders images; if each is a person, "
            "--folders people (folders)"
        )


def _by_name(folders: Mapping[str, Path], pattern: Patterns) -> dict[str, dict[str, str]]:
    """Return, for each name of a file, its path in each folder that has it."""
    naming = namers(pattern, "pattern", MASK_SUFFIXES)
    sides = {who: FileSet.with_patterns(root, naming) for who, root in folders.items()}
    listed = {
        who: list_side(side, [], MASK_SUFFIXES, LOSSY_SUFFIXES, GIVE_PATTERN)
        for who, side in sides.items()
    }
    images: dict[str, dict[str, str]] = {}
    for person, folder in sorted(listed.items(), key=lambda item: -len(item[1])):
        names = list(folder)
        if images and images.keys().isdisjoint(names):
            names, images = _under_common_names(names, images, folders)
        for at, name in enumerate(names):
            if not {"", ".", ".."}.isdisjoint(name.split("/")):
                raise FileError(f"{folder.path(at)}: leaves no name for its image: {GIVE_PATTERN}")
            images.setdefault(name, {})[person] = folder.path(at)
    return images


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
