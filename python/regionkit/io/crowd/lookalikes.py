"""Ids that may be one id written in two ways, such as `Ann` and `ann`, or `a` and `a.jpg`."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Literal, TypeAlias

import numpy as np

from regionkit._base.checks import listing, one_of
from regionkit._base.errors import InputError
from regionkit._base.ids import MISSING, Ids
from regionkit.io.crowd.crowd import ID_FIELDS, Crowd
from regionkit.io.crowd.image_names import before_upload, folders_and_stems

Lookalikes: TypeAlias = Literal["merge", "keep"]
Group: TypeAlias = list[str]


def settle_lookalikes(
    crowds: list[Crowd], choice: Lookalikes | None, were_typed: bool
) -> list[Crowd]:
    """Refuse such ids in the files' crowds, or give each one spelling. Case can be meant: A, a."""
    if one_of(choice, "lookalikes", (None, "merge", "keep")) == "keep":
        return crowds
    for kind, fields in ID_FIELDS.items():
        if choice is None and not were_typed and kind != "images":
            continue  # a tool tells its people and labels apart, but not two copies of a photo
        columns: list[list[Ids]] = [[getattr(crowd, f) for f in fields] for crowd in crowds]
        files = [{name for column in file for name in column.names.tolist()} for file in columns]
        names = list(set().union(*files))
        groups = _alike_images(names, files) if kind == "images" else _sharing(names, _plain(names))
        groups = sorted(map(sorted, groups))
        if choice is None:
            _refuse_doubtful(groups, kind, files)
        if groups:
            spellings = _usual_spellings(groups, (column for file in columns for column in file))
            crowds = [crowd.renamed(kind, spellings) for crowd in crowds]
    return crowds


def _plain(names: Iterable[str]) -> list[str]:
    """Drop case, Unicode form, outer spaces, and a final full stop or `.0`."""
    return [
        unicodedata.normalize("NFKC", name).casefold().strip().removesuffix(".0").removesuffix(".")
        for name in names
    ]


def _sharing(names: Sequence[str], keys: Sequence[Hashable]) -> list[Group]:
    """Return the groups of several names with one key."""
    if len(set(keys)) == len(keys):
        return []
    groups = defaultdict(list)
    for key, name in zip(keys, names, strict=True):
        groups[key].append(name)
    return [group for group in groups.values() if len(group) > 1]


def _alike_images(names: list[str], files: list[set[str]]) -> Iterator[Group]:
    folders, stems = folders_and_stems(names)
    groups = _sharing(names, _plain(stems))
    folder_of = dict(zip(names, _plain(folders), strict=True)) if groups else {}
    for group in groups:
        places = [folder_of[name] for name in group]
        # Folders tell images apart, unless each file has its own, or one name merely lacks them.
        if _one_in_each(group, files) or ("" in places and len(set(places)) == 2):
            yield group
        else:
            yield from _sharing(group, places)


def _one_in_each(group: Group, files: list[set[str]]) -> bool:
    return all(len(file.intersection(group)) < 2 for file in files)


def _refuse_doubtful(groups: list[Group], kind: str, files: list[set[str]]) -> None:
    for group in groups:
        is_one_text = len({unicodedata.normalize("NFC", name) for name in group}) == 1
        # Within one file, two uploads may be two photos that had the same name.
        is_one_photo = len(set(before_upload(group))) == 1 and _one_in_each(group, files)
        if not (is_one_text or is_one_photo):
            raise InputError(
                f"the {kind} {listing([*map(repr, group)])} may be one, written in several ways: "
                "say which with --lookalikes merge or --lookalikes keep (lookalikes)"
            )


def _usual_spellings(groups: list[Group], columns: Iterable[Ids]) -> dict[str, str]:
    rows: Counter[str] = Counter()
    for column in columns:
        counts = np.bincount(column.codes[column.codes != MISSING], minlength=len(column.names))
        rows.update(dict(zip(column.names.tolist(), counts.tolist(), strict=True)))
    spellings: dict[str, str] = {}
    for group in groups:
        usual = max(group, key=rows.__getitem__)
        spellings |= dict.fromkeys(group, before_upload([usual])[0])
    return spellings
