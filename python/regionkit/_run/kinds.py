"""Refusing to score a truth, or a copy of it, while the real prediction lies beside it."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from itertools import permutations

from regionkit._run.affixes import Match
from regionkit._run.patterns import GIVE_PATTERNS
from regionkit.io.files import FileError
from regionkit.io.folders import Folder

_TRUTH_WORD, _PRED_WORD, _MASK_WORD = (
    re.compile(rf"(?<![a-z])(?:{words})s?(?![a-z])", re.IGNORECASE)
    for words in (
        "gt|gtfine|truth|groundtruth",
        "pred|predicted|prediction|out|output|result|seg",
        "mask|label",
    )
)
_LAST_WORDS = re.compile(r"(?<=[^\W_])(?:(?:[^\w/]|_)+[^\W\d_][^\W_]*)+$")
# More files than this under one name are a series of images, and no kinds of file for one image.
MAX_KINDS = 8


def refuse_wrong_kind(truths: Folder, preds: Folder, match: Match, is_truth_explicit: bool) -> None:
    """Look for a rival to each prediction that was taken: another file for the same image."""
    if os.path.samefile(truths.root, preds.root) and truths.files == preds.files:
        rivals = [] if is_truth_explicit else _two_kinds(preds)
    elif match.found() == len(preds):
        return
    else:
        taken = set(match.partners)
        rivals = [
            (at, other)
            for group in _groups(preds, _image_of)
            for at, other in permutations(group, 2)
            if at in taken and other not in taken
            if _likeness(preds.name(other)) > _likeness(preds.name(at))
        ]
    if rivals:
        one, other = (preds.files[at] for at in rivals[0])
        raise FileError(
            f"{preds.root}: {one} would be scored as a prediction, but {other} lies beside it: "
            f"{GIVE_PATTERNS}"
        )


def _two_kinds(folder: Folder) -> list[tuple[int, int]]:
    """A folder may be scored against itself as a check, but not if it holds both sides."""
    groups = _groups(folder, _image_of)
    if not groups:  # the kinds may have any names, if the images have numbers
        groups = _groups(folder, lambda name: tuple(re.findall(r"\d+", name)) or name)
        groups = groups if sum(map(len, groups)) == len(folder) else []
    return [(group[0], group[1]) for group in groups]


def _groups(folder: Folder, key: Callable[[str], Hashable]) -> list[list[int]]:
    """Return the positions of the files that share a key with a few others."""
    groups = defaultdict(list)
    for at, name in enumerate(folder):
        groups[key(name)].append(at)
    return [group for group in groups.values() if 1 < len(group) <= MAX_KINDS]


def _image_of(name: str) -> tuple[str, ...]:
    """Return a name's words, less those that could tell the kind of file."""
    for word in _TRUTH_WORD, _PRED_WORD, _MASK_WORD:
        name = word.sub("", name)
    return tuple(re.findall(r"[^\W_]+", _LAST_WORDS.sub("", name)))


def _likeness(name: str) -> int:
    """Tell how much a name sounds like a prediction's, from -1 to 1."""
    return bool(_PRED_WORD.search(name)) - bool(_TRUTH_WORD.search(name))
