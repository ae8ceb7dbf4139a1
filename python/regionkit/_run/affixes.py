"""The one rule that matches two lists of names: what all of a list's names share is dropped."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

NO_PARTNER = -1
# A name is split only where a run of letters or of digits ends.
_INSIDE_WORD = re.compile(r"(?<=\d)\d|(?<=[^\W\d_])[^\W\d_]")
_PHOTO_EXTENSION = re.compile(r"\.(?:jpe?g|png|tiff?|bmp)$", re.IGNORECASE)
# These say what kind of file it is, so they cannot be what tells two images apart.
_KINDS = re.compile(
    r"(?:[\W_]|gt|(?:ground)?truth|masks?|labels?|pred(?:iction)?|seg(?:mentation)?|sal|image|img"
    r"|(?-i:\b[LP]\b|(?<=_)[LP]$))*",
    re.IGNORECASE,
)


class Affixes(NamedTuple):
    """The start and the end that a list's names drop. A start comes after any folders."""

    start: str = ""
    end: str = ""

    def drop(self, name: str) -> str:
        """Return `name` without them."""
        folder, slash, base = name.rpartition("/")
        return (folder + slash + base.removesuffix(self.end).removeprefix(self.start)).rstrip("/")

    def are_kinds(self) -> bool:
        """Tell whether they are empty, or say only what kind of file it is."""
        return bool(_KINDS.fullmatch(f"{self.start} {self.end}"))

    def __str__(self) -> str:
        return f"{self.start}{{name}}{self.end}"


class Match(NamedTuple):
    """For each name of one list, the position of its partner in the other; and what each drops."""

    partners: Sequence[int]
    ours: Affixes = Affixes()
    theirs: Affixes = Affixes()

    def found(self) -> int:
        """Count the names that have a partner."""
        return len(self.partners) - self.partners.count(NO_PARTNER)


def pair_names(ours: Sequence[str], theirs: Sequence[str]) -> Match:
    """Match as many names as possible, one to one.

    Names are taken as they are if that serves; else without their shared starts and ends; else
    also without one side's folders. Where two ways are equally good, neither is taken.
    """
    best = Match(_partners(ours, theirs))
    possible = min(len(ours), len(theirs))
    if best.found() == possible:
        return best
    for plain in _spellings(ours, theirs):
        matches = [match for match in _matches(*plain) if _is_plausible(match, *plain)]
        most = max((match.found() for match in matches), default=0)
        leaders = [match for match in matches if match.found() == most]
        if most > best.found() and all(m.partners == leaders[0].partners for m in leaders):
            best = max(leaders, key=lambda match: len(f"{match.ours}{match.theirs}"))
        if best.found() == possible:
            break
    return best


def _spellings(ours: Sequence[str], theirs: Sequence[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Yield both lists with their folders, and then with fewer on one side.

    Never on both: `train/1` is not `val/1`.
    """
    # Accents are spelt in one way, and `a.jpg.png` loses the `.jpg` too.
    ours, theirs = (
        [unicodedata.normalize("NFC", _PHOTO_EXTENSION.sub("", name)) for name in names]
        for names in (ours, theirs)
    )
    yield ours, theirs
    for without_folders in _without_shared_folders, _without_folders:
        if (fewer := without_folders(theirs)) != theirs:
            yield ours, fewer
        if (fewer := without_folders(ours)) != ours:
            yield fewer, theirs


def _without_shared_folders(names: list[str]) -> list[str]:
    shared = _common_start(min(names), max(names)).rfind("/") + 1
    return [name[shared:] for name in names]


def _without_folders(names: list[str]) -> list[str]:
    return [name.rpartition("/")[2] for name in names]


def _positions(names: Sequence[str]) -> dict[str, int]:
    """A name that is there twice is nobody's partner."""
    positions: dict[str, int] = {}
    for at, name in enumerate(names):
        positions[name] = NO_PARTNER if name in positions else at
    return positions


def _partners(names: Sequence[str], others: Sequence[str]) -> list[int]:
    own, positions = _positions(names), _positions(others)
    return [NO_PARTNER if own[n] == NO_PARTNER else positions.get(n, NO_PARTNER) for n in names]


def _matches(ours: list[str], theirs: list[str]) -> Iterator[Match]:
    """Yield each way of dropping shared affixes that gives some names a partner."""
    is_swapped = len(ours) > len(theirs)
    few, many = (theirs, ours) if is_swapped else (ours, theirs)
    # The shorter list may share more by chance, such as a city, so it tries keeping some of that.
    choices, many_choices = _shared(few), _shared(many)
    if len(many) > 1:
        many_choices = [max(many_choices, key=lambda drop: (len(drop.end), len(drop.start)))]
    else:  # of two lone names, one drops no more than the kind of file
        bare = {drop.drop(few[0]) for drop in choices if drop.are_kinds()}
        many_choices = [d for d in many_choices if d.are_kinds() or d.drop(many[0]) in bare]
    sample = few[:: max(len(few) // 20, 1)]
    for many_drop in many_choices:
        many_names = [many_drop.drop(name) for name in many]
        known = set(many_names)
        for few_drop in choices:
            if known.isdisjoint(map(few_drop.drop, sample)):
                continue
            sides = [(few_drop, [few_drop.drop(name) for name in few]), (many_drop, many_names)]
            (our_drop, our_names), (their_drop, their_names) = sides[::-1] if is_swapped else sides
            if len(few) > 1 or any(map(str.isalnum, sides[0][1][0])):
                partners = _partners(our_names, their_names)
                yield Match(partners, *_differing(our_drop, their_drop))


def _shared(names: list[str]) -> list[Affixes]:
    """Return every start and end, in whole words, that all the names have; shortest first."""
    bases = _without_folders(names)
    ends = [end[::-1] for end in _shared_starts([base[::-1] for base in bases])]
    room, starts = min(map(len, bases)), _shared_starts(bases)
    return [Affixes(start, end) for start in starts for end in ends if len(start + end) <= room]


def _shared_starts(names: list[str]) -> list[str]:
    start = _common_start(min(names), max(names))
    lengths = [at for at in range(len(start)) if not _INSIDE_WORD.match(start, at)]
    if not any(_INSIDE_WORD.match(name, len(start)) for name in names):
        lengths.append(len(start))
    return [start[:at] for at in lengths]


def _common_start(one: str, other: str) -> str:
    return "".join(
        a for a, _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))
    )


def _differing(ours: Affixes, theirs: Affixes) -> tuple[Affixes, Affixes]:
    """Give back to the names the words that both sides dropped, such as the `scene` of `scene7`."""
    starts = [start[::-1] for start in _after_common_words(ours.start[::-1], theirs.start[::-1])]
    ends = _after_common_words(ours.end, theirs.end)
    return Affixes(starts[0], ends[0]), Affixes(starts[1], ends[1])


def _after_common_words(one: str, other: str) -> tuple[str, str]:
    common = _common_start(one, other)
    if common not in (one, other):
        common = re.sub(r"[\W_]?[^\W_]*$", "", common, count=1)
    return one[len(common) :], other[len(common) :]


def _is_plausible(match: Match, ours: list[str], theirs: list[str]) -> bool:
    """Refuse to take `val_1` for `train_1`, where little but chance speaks for it."""
    # One name shares everything with itself, so it shows nothing.
    is_whole = match.found() == len(ours) == len(theirs) > 1
    return is_whole or match.ours.are_kinds() or match.theirs.are_kinds()
