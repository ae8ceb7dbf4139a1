"""Choosing the truths and the predictions in their folders, and pairing them up."""

import os
import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from regionkit._checks import listing
from regionkit.datasets.affixes import NO_PARTNER, Affixes, pair_names
from regionkit.datasets.patterns import Namer
from regionkit.io.files import FileError, PathLike
from regionkit.io.folders import Folder, find_files, without_suffix

GIVE_PATTERNS = (
    "say how the files are named with --pred-pattern and --truth-pattern (pred_pattern, "
    "truth_pattern), such as '{name}_pred.png'"
)
_TRUTH_WORD = re.compile(r"(?<![a-z])(?:gt(?:fine)?|(?:ground)?truths?)(?![a-z])", re.IGNORECASE)
_PRED_WORD = re.compile(r"(?<![a-z])pred(?:ict(?:ion|ed))?s?(?![a-z])", re.IGNORECASE)
_LAST_WORDS = re.compile(r"(?<=[^\W_])(?:(?:[^\w/]|_)+[^\W\d_][^\W_]*)+$")
# More files than this under one name are a series of images, and no kinds of file for one image.
MAX_KINDS = 8


class Side(NamedTuple):
    """Where one side's files are, and how they are named. With no namer, all files count."""

    root: PathLike
    namers: Sequence[Namer] = ()
    is_explicit: bool = False  # whether the user gave the namers

    @classmethod
    def with_patterns(cls, root: PathLike, namers: Sequence[Namer]) -> "Side":
        """Make a side from the user's patterns, if there are any."""
        return cls(root, namers, bool(namers))


class Pairing:
    """Every truth, or those that `select` picks, with its prediction from each of `preds`.

    Files with one of `photo_suffixes` are left out if they are the photos of the other files.
    `advice` is for when some predictions are missing.
    """

    def __init__(
        self,
        truth: Side,
        preds: Sequence[Side],
        suffixes: tuple[str, ...],
        photo_suffixes: tuple[str, ...] = (),
        select: Callable[[Folder], Sequence[int]] | None = None,
        advice: str = "",
    ) -> None:
        self.truths = _folder(truth, preds, suffixes, photo_suffixes)
        self._preds = [_folder(pred, [truth], suffixes, photo_suffixes) for pred in preds]
        self._chosen = select(self.truths) if select else range(len(self.truths))
        self._partners: list[Sequence[int]] = []
        self._dropped = Affixes()
        self.unpaired: list[int] = []
        self.paired_by: list[dict[str, str] | None] = []
        names = list(self.truths)
        for side, folder in zip(preds, self._preds, strict=True):
            match = pair_names(names, list(folder))
            if missing := [names[at] for at in self._chosen if match.partners[at] == NO_PARTNER]:
                raise _missing_error(folder, missing, match.found(), advice)
            if not side.is_explicit:
                _refuse_wrong_kind(self.truths, folder, match.partners, truth.is_explicit)
            self._partners.append(array("l", match.partners))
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


def _folder(
    side: Side, others: Sequence[Side], suffixes: tuple[str, ...], photo_suffixes: tuple[str, ...]
) -> Folder:
    """List one side's files, less any that belong to another side in or below the same folder."""
    files = find_files(side.root, suffixes)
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
    files = _without_photos(list(filter(name_of, files)), photo_suffixes)
    try:
        return Folder(side.root, suffixes, name_of, files)
    except FileError as error:
        raise FileError(
            f"{error}. To choose among them, {GIVE_PATTERNS}" if files else error
        ) from None


def _fitting_namer(side: Side, files: list[str]) -> Namer:
    for name_of in side.namers:
        if any(map(name_of, files)):
            return name_of
    if side.is_explicit and files:
        raise FileError(f"{side.root}: the pattern fits none of {listing(sorted(files), 3)}")
    return without_suffix


def _without_photos(files: list[str], photo_suffixes: tuple[str, ...]) -> list[str]:
    photos = [without_suffix(file) for file in files if file.lower().endswith(photo_suffixes)]
    masks = [file for file in files if not file.lower().endswith(photo_suffixes)]
    if photos and masks and pair_names(photos, list(map(without_suffix, masks))).found():
        return masks
    return files


def _missing_error(preds: Folder, missing: list[str], found: int, advice: str) -> FileError:
    sentences = [
        f"{preds.root}: no prediction for {len(missing)} of the images: {listing(missing)}",
        advice if found else f"Its files have other names, such as {listing(preds.files[:2])}",
        f"If names differ, or a folder holds several kinds of file, {GIVE_PATTERNS}",
    ]
    return FileError(". ".join(filter(None, sentences)))


def _refuse_wrong_kind(
    truths: Folder, preds: Folder, partners: Sequence[int], is_truth_explicit: bool
) -> None:
    """Refuse to score a truth, or a copy of it, while the real prediction lies beside it."""
    is_self = os.path.samefile(truths.root, preds.root) and truths.files == preds.files
    taken = set(partners) - {NO_PARTNER}
    if (is_self and is_truth_explicit) or (not is_self and len(taken) == len(preds)):
        return
    by_image = defaultdict(list)
    for at, name in enumerate(preds):
        unmarked = _PRED_WORD.sub("", _TRUTH_WORD.sub("", name))
        by_image[tuple(re.findall(r"[^\W_]+", _LAST_WORDS.sub("", unmarked)))].append((at, name))
    for files in by_image.values():
        if len(files) > MAX_KINDS:
            continue
        for at, name in files:
            for other_at, other in files if at in taken else ():
                is_rival = other_at not in taken and _likeness(other) > _likeness(name)
                if other_at != at and (is_self or is_rival):
                    raise FileError(
                        f"{preds.root}: {preds.files[at]} would be scored as a prediction, but "
                        f"{preds.files[other_at]} lies beside it: {GIVE_PATTERNS}"
                    )


def _likeness(name: str) -> int:
    """Tell how much a name sounds like a prediction's, from -1 to 1."""
    return bool(_PRED_WORD.search(name)) - bool(_TRUTH_WORD.search(name))
