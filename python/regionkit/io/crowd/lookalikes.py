"""Ids that may be one id typed in two ways, such as `Ann` and `ann`."""

import unicodedata
from collections import defaultdict
from dataclasses import replace
from typing import Any, Literal, TypeAlias

import numpy as np

from regionkit._checks import listing, one_of
from regionkit._errors import InputError
from regionkit.consensus.ids import MISSING, Ids, concatenated
from regionkit.io.crowd.crowd import Crowd

Lookalikes: TypeAlias = Literal["merge", "keep"]


def settle_lookalikes(crowd: Crowd, choice: Lookalikes | None) -> Crowd:
    """Refuse such ids, or give each its commonest spelling. Case can also be meant: `A`, `a`."""
    if one_of(choice, "lookalikes", (None, "merge", "keep")) == "keep":
        return crowd
    changed: dict[str, Any] = {}
    for fields in ("images", "seen_images"), ("annotators", "seen_annotators"), ("labels",):
        columns: list[Ids] = [getattr(crowd, field) for field in fields]
        if not (groups := _alike({name for column in columns for name in column.names.tolist()})):
            continue
        if choice is None:
            _refuse_doubtful(groups, fields[0])
        usual = _usual_spellings(groups, concatenated(columns))
        for field, column in zip(fields, columns, strict=True):
            names = [usual.get(name, name) for name in column.names]
            changed[field] = Ids.of(names, field).take(column.codes)
    return replace(crowd, **changed)


def _alike(names: set[str]) -> list[list[str]]:
    """Group the names that differ only by case, Unicode form, outer spaces, a full stop or `.0`."""
    keys = [
        unicodedata.normalize("NFKC", name).casefold().strip().removesuffix(".0").removesuffix(".")
        for name in names
    ]
    if len(set(keys)) == len(keys):
        return []
    groups = defaultdict(list)
    for key, name in zip(keys, names, strict=True):
        groups[key].append(name)
    return sorted(sorted(group) for group in groups.values() if len(group) > 1)


def _refuse_doubtful(groups: list[list[str]], what: str) -> None:
    for group in groups:
        # Two ways to store one accent are the same text.
        if len({unicodedata.normalize("NFC", name) for name in group}) > 1:
            raise InputError(
                f"the {what} {listing([*map(repr, group)])} differ only in spelling. Say whether "
                "such ids are the same, with --lookalikes merge or --lookalikes keep (lookalikes)"
            )


def _usual_spellings(groups: list[list[str]], column: Ids) -> dict[str, str]:
    counts = np.bincount(column.codes[column.codes != MISSING], minlength=len(column.names))
    rows = dict(zip(column.names, counts.tolist(), strict=True))
    return {name: max(group, key=rows.__getitem__) for group in groups for name in group}
