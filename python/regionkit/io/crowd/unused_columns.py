"""Asks about each column of a table that has no role, but could change the consensus."""

import re
from collections.abc import Iterable, Mapping

import numpy as np

from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit._base.ids import Ids
from regionkit.io.delimited import NUMBER, Cells, Coded
from regionkit.io.headers import BOX_ROLES, Header, Roles, plain_name

# These match a whole name, less its case and punctuation.
_FRAME = re.compile("(video|clip|sequence|frame|slice|page)(id|name|no|num|number|index|idx)?")
_OTHER_SHAPES = {"x3": "polygons", "angle": "rotated", "rotation": "rotated", "theta": "rotated"}
# These match one word of a name.
_EDGE = re.compile(
    "(b?box)?([xyz](min|max|tl|br|start|end|left|right|top|bottom)?|(min|max|tl|br|start|end)[xyz]"
    "|left|top|right|bottom)"
)
_EXTENT = re.compile("(b?box|b)?(w|h|width|height|wid|hgt|d[xy])")
_CENTRE = re.compile("c[xy]|[xy]c|[xy]?(cent(er|re|roid)|mid)[xy]?")
_OF_IMAGE = re.compile("image|img|photo|frame|page|orig(inal)?|natural|spacing|resolution")
_SCORE = re.compile("scores?|conf|confidence|probs?|probability|certainty|objectness")
_BOOKKEEPING = re.compile(
    "time(stamp)?|date|created|updated|area|unnamed|uuid|url|path|split|subset|notes?|comments?"
    "|occluded|truncated|difficult|iscrowd|pose"
)
# These match a part of a name.
_HINTS = {
    "annotator": re.compile(
        "annotat[oe]r|worker|rater|labell?er|user|person|author|review|who|judge|expert|observer"
        "|participant|contributor|turker|reader|ologist|doctor|student|model|detector|edby"
    ),
    "label": re.compile(
        "label|class(?!ificationid)|categor|^cat|finding|diagnos|^(name|type|tag)$"
    ),
}
_NO_TEXT = {"", "na", "nan", "null", "none", "true", "false"}


def check_names(header: Header, roles: Roles) -> None:
    """Refuse a table whose header alone shows that its box or its image could be another."""
    named, others = header.named, list(_unused(header.cells, roles).values())
    for role in named:
        if named[role] and role not in roles:
            raise InputError(f"has no column {named[role]}, only {listing(header.cells)}")
    box = {role: header.cells[at] for role, at in roles.items() if role in BOX_ROLES}
    for column, shapes in _OTHER_SHAPES.items():
        if header.find(column) is not None and not named.keys() & box.keys():
            raise InputError(
                f"has a column {column}, so its rows are {shapes}. If they are upright boxes, "
                "name their columns with --columns ROLE=NAME"
            )
    spare = [name for name in others if _could_be_box(name, has_corners="x2" in box)]
    if spare and not named.keys() >= box.keys():
        raise InputError(
            f"has the columns {listing(spare)} beside {listing(box.values())}. Name the box's "
            f"own, as in --columns {' '.join(f'{role}={name}' for role, name in box.items())}"
        )
    if others and "image" not in roles and "image" not in named:
        raise _question("image", others)


def check_values(cells: Cells, named: Mapping[str, str], images: Ids) -> None:
    """Refuse a table whose other columns hold scores, frames, people or labels."""
    roles, others = cells.roles, _unused(cells.header, cells.roles)
    is_consensus = "label_share" in cells.header  # whose `confidence` is no detector's
    scores = {at for at, name in others.items() if is_score(name) and not is_consensus}
    frames = {at for at, name in others.items() if _FRAME.fullmatch(plain_name(name))}
    lacking = [role for role in _HINTS if role not in roles and role not in named]
    hinted = {
        role: {at for at, name in others.items() if _HINTS[role].search(plain_name(name))}
        for role in lacking
    }
    texts = {at for at, name in others.items() if lacking and not _has_word(_BOOKKEEPING, name)}
    texts -= scores | frames | cells.numeric.difference(*hinted.values())
    columns = cells.read_others(sorted({*scores, *frames, *texts}))

    for at in sorted(scores & columns.keys()) if "score" not in named else ():
        check_scores(others[at], columns[at].values)
    for at in sorted(frames & columns.keys()) if "frame" not in named else ():
        if _varies_within(images, columns[at]):
            raise InputError(
                f"its column {others[at]} changes within one image. If that tells images apart, "
                f"say so with --columns frame={others[at]}, or frame= if it does not"
            )
    for role in lacking:
        alike = [
            name
            for at, name in others.items()
            if at in texts & columns.keys()
            and any(columns[at].values)
            and (at in hinted[role] or _looks_like(role, columns[at], images))
        ]
        if alike:
            raise _question(role, alike)


def check_no_people(names: list[str]) -> None:
    """Refuse names of which one could be the annotator's."""
    if alike := [name for name in names if _HINTS["annotator"].search(plain_name(name))]:
        raise _question("annotator", alike)


def is_score(name: str) -> bool:
    """Tell whether a column or a field is named like a detector's confidence."""
    return _has_word(_SCORE, name)


def check_scores(name: str, values: Iterable[object]) -> None:
    """Refuse scores, unless all are the 1 that tools give to what people drew."""
    if not all(re.fullmatch("(1([.,]0*)?|None)?", str(value)) for value in values):
        raise InputError(
            f"has scores in {name}, but consensus gives every box one vote. "
            "To go on without them, give --columns score="
        )


def _unused(cells: list[str], roles: Roles) -> dict[int, str]:
    return {at: cell for at, cell in enumerate(cells) if cell and at not in roles.values()}


def _has_word(pattern: re.Pattern[str], name: str) -> bool:
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)
    return any(pattern.fullmatch(word.lower()) for word in words)


def _could_be_box(name: str, has_corners: bool) -> bool:
    """Beside four corners, a centre or a size can only say the same again."""
    if _has_word(_OF_IMAGE, name):
        return False
    if _has_word(_CENTRE, name) or _has_word(_EXTENT, name):
        return not has_corners
    return _has_word(_EDGE, name)


def _varies_within(images: Ids, column: Coded) -> bool:
    last = np.zeros(len(images.names), np.int32)
    last[images.codes] = column.codes
    return not np.array_equal(last[images.codes], column.codes)


def _looks_like(role: str, column: Coded, images: Ids) -> bool:
    """People and labels are a few texts that recur; people also share images."""
    distinct = len(column.values)
    if distinct < 2 or distinct > max(len(images) // 2, 20):
        return False
    if all(value.lower() in _NO_TEXT or NUMBER.fullmatch(value) for value in column.values):
        return False
    return _varies_within(images, column) or (
        role == "label" and distinct <= max(len(images.names) // 2, 20)
    )


def _question(role: str, names: list[str]) -> InputError:
    return InputError(
        f"is one of its columns {listing(names)} the {role}? "
        f"Say so with --columns {role}=NAME, or {role}= for none"
    )
