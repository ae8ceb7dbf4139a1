"""Choosing the truths and the predictions in their folders, and pairing them up."""

import re
from collections.abc import Callable, Iterator, Sequence
from operator import eq
from pathlib import Path
from typing import NamedTuple

from regionkit._base.checks import listing
from regionkit._run.affixes import NO_PARTNER, Affixes, Match, pair_names
from regionkit._run.kinds import refuse_wrong_kind
from regionkit._run.patterns import GIVE_PATTERNS, Namer
from regionkit.io.files import FileError, PathLike
from regionkit.io.folders import Folder, find_files, without_suffix

# nnU-Net names the scans of `case.nii.gz` `case_0000.nii.gz`, `case_0001.nii.gz` and so on.
_SCAN = re.compile(r"(.+)_(\d{4})(\.nii|\.nii\.gz|\.nrrd)", re.IGNORECASE)


class FileSet(NamedTuple):
    """Where one side's files are, and how they are named. With no namer, all files count."""

    root: PathLike
    namers: Sequence[Namer] = ()
    is_explicit: bool = False  # whether the user gave the namers
    files: list[str] | None = None  # if they are known already, and `root` need not be listed

    @classmethod
    def with_patterns(cls, root: PathLike, namers: Sequence[Namer]) -> "FileSet":
        """Make a side from the user's patterns, if there are any."""
        return cls(root, namers, bool(namers))


class Pairing:
    """Every truth, or those that `select` picks, with its prediction from each of `preds`.

    Files with one of `photo_suffixes` are left out if they are the photos of the other files.
    `advice` is for when some predictions are missing.
    """

    def __init__(
        self,
        truth: FileSet,
        preds: Sequence[FileSet],
        suffixes: tuple[str, ...],
        photo_suffixes: tuple[str, ...] = (),
        select: Callable[[Folder], Sequence[int]] | None = None,
        advice: str = "",
    ) -> None:
        self.truths = list_side(truth, preds, suffixes, photo_suffixes)
        self._preds = [list_side(pred, [truth], suffixes, photo_suffixes) for pred in preds]
        self._chosen = select(self.truths) if select else range(len(self.truths))
        self._partners: list[Sequence[int]] = []
        self._dropped = Affixes()
        self.unpaired: list[int] = []
        self.paired_by: list[dict[str, str] | None] = []
        for side, folder in zip(preds, self._preds, strict=True):
            match = self._match(folder)
            partners = match.partners
            if missing := [
                self.truths.name(at) for at in self._chosen if partners[at] == NO_PARTNER
            ]:
                raise _missing_error(folder, missing, match.found(), advice)
            if not side.is_explicit:
                refuse_wrong_kind(self.truths, folder, match, truth.is_explicit)
            self._partners.append(partners)
            self._dropped = max(self._dropped, match.ours, key=lambda affixes: len(str(affixes)))
            self.unpaired.append(len(folder) - match.found())
            is_exact = not any([*match.ours, *match.theirs])
            self.paired_by.append(
                None if is_exact else {"pred": str(match.theirs), "truth": str(match.ours)}
            )

    def __len__(self) -> int:
        return len(self._chosen)

    def __iter__(self) -> Iterator[tuple[str, list[str]]]:
        """Yield each image's name, and the paths of its truth and then its predictions."""
        for at in self._chosen:
            paths = [f.path(p[at]) for f, p in zip(self._preds, self._partners, strict=True)]
            name = self.truths.name(at)
            yield self._dropped.drop(name) or name, [self.truths.path(at), *paths]

    def _match(self, folder: Folder) -> Match:
        """Match all the truths first, so that none of them loses its prediction to a chosen one."""
        if len(folder) == len(self.truths) and all(map(eq, folder, self.truths)):
            return Match(range(len(folder)))  # the usual case needs no lists of names
        truths, preds = list(self.truths), list(folder)
        match = pair_names(truths, preds)
        if match.found() or len(self._chosen) == len(truths):
            return match
        among_chosen = pair_names([truths[at] for at in self._chosen], preds)
        partners = dict(zip(self._chosen, among_chosen.partners, strict=True))
        return among_chosen._replace(
            partners=[partners.get(at, NO_PARTNER) for at in range(len(truths))]
        )


def list_side(
    side: FileSet,
    others: Sequence[FileSet],
    suffixes: tuple[str, ...],
    photo_suffixes: tuple[str, ...],
    give_patterns: str = GIVE_PATTERNS,
) -> Folder:
    """List one side's files, less any that belong to another side in or below the same folder."""
    files = find_files(side.root, suffixes) if side.files is None else side.files
    name_of = _fitting_namer(side, files)
    root = Path(side.root).resolve()
    for other in others:
        other_root = Path(other.root).resolve()
        if other_root == root and other.is_explicit:
            # The closer pattern leaves the shorter name: `a_pred.png` is no truth `{name}.png`.
            theirs = _fitting_namer(other, files)
            files = [file for file in files if not 0 < len(theirs(file)) < len(name_of(file))]
        elif root in other_root.parents:
            inside = f"{other_root.relative_to(root).as_posix()}/"
            files = [file for file in files if not file.startswith(inside)]
    files = _without_photos(_without_scans(list(filter(name_of, files))), photo_suffixes)
    try:
        return Folder(side.root, suffixes, name_of, files)
    except FileError as error:
        raise FileError(
            f"{error}. To choose among them, {give_patterns}" if files else error
        ) from None


def _fitting_namer(side: FileSet, files: list[str]) -> Namer:
    for name_of in side.namers:
        if any(map(name_of, files)):
            return name_of
    if side.is_explicit and files:
        raise FileError(f"{side.root}: the pattern fits none of {listing(sorted(files), 3)}")
    return without_suffix


def _without_scans(files: list[str]) -> list[str]:
    if not any("_0000." in file for file in files):
        return files
    bases = {file: file.rpartition("/")[2] for file in files}
    names = set(bases.values())

    def is_scan(name: str) -> bool:
        match = _SCAN.fullmatch(name)
        return bool(match and {match[1] + match[3], f"{match[1]}_0000{match[3]}"} <= names)

    return [file for file in files if not is_scan(bases[file])]


def _without_photos(files: list[str], photo_suffixes: tuple[str, ...]) -> list[str]:
    photos = [file for file in files if file.lower().endswith(photo_suffixes)]
    masks = [file for file in files if not file.lower().endswith(photo_suffixes)]
    if not (photos and masks):
        return files
    match = pair_names([*map(without_suffix, photos)], [*map(without_suffix, masks)])
    if not (match.ours.are_kinds() or match.theirs.are_kinds()):
        return files
    if match.found() == len(masks):  # the rest are photos that have no mask
        return masks
    return masks + [
        file for file, at in zip(photos, match.partners, strict=True) if at == NO_PARTNER
    ]


def _missing_error(preds: Folder, missing: list[str], found: int, advice: str) -> FileError:
    sentences = [
        f"{preds.root}: no prediction for {len(missing)} of the images: {listing(missing)}",
        advice if found else f"Its files have other names, such as {listing(preds.files[:2])}",
        f"If names differ, or a folder holds several kinds of file, {GIVE_PATTERNS}",
    ]
    return FileError(". ".join(filter(None, sentences)))
