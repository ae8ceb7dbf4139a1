"""Asks about each column of a table that has no role, but could change the consensus."""

import re
from collections.abc import Iterable, Mapping

import numpy as np

from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit._base.ids import Ids
from regionkit.io.crowd.scores import OWN_FIELD
from regionkit.io.delimited import NUMBER, Cells, Coded
from regionkit.io.headers import BOX_ROLES, Header, HeaderError, Roles

# Each of these matches whole words of a column's name.
SCORE = "scores?|conf|confidence|probs?|probability|certainty|objectness"
_OF_BOX = r"^(b?box ?|b|obj(ect)? |rect )?"
ROTATION = rf"{_OF_BOX}(angle|rotation|rot|theta)( deg\w*| rad\w*)?$"
EXTENT = rf"{_OF_BOX}(w|h|width|height|d[xy]|size|radius|diameter)( px)?$"
EDGE = rf"{_OF_BOX}([xy]|([xy] )?(left|top|right|bottom))( px)?$"
CENTRE = "c[xy]|[xy]c|[xy]?(cent(er|re|roid)|mid)[xy]?"
OF_IMAGE = "image|img|photo|file|frame|page|orig(inal)?|natural|spacing|resolution"
_AS_ID = "( ?(id|uu?id|name|no|nr|num|number|index|idx|code|email|location|instance))*$"
FRAME = (
    "(video|clip|sequence|frame|slice|page|tile|view|slide|study|series|scan|dicom|sop|image|img"
    f"|file|path|folder|dir|directory|subject|patient|case|split){_AS_ID}|instance number|z$"
)
BOOKKEEPING = (
    "time|timestamp|date|at|area|unnamed|split|subset|notes?|comments?|pose|source|status"
    "|assignment|hit"
)
HINTS = {
    "annotator": r"(\w*(annotat[oe]r|worker|rater|labell?er|user|author|reviewer|judge|expert"
    r"|observer|participant|contributor|turker|reader|coder|volunteer|grader|assignee|creator"
    rf"|ologist|doctor|student)s?|by|^person|^model|^detector){_AS_ID}|who",
    "label": r"\w*(label|class|categor|finding|diagnos)\w*|cat|species|target|type|^(name|tag)$",
}
NO_TEXT = {"", "na", "nan", "null", "none", "true", "false"}


def check_names(header: Header, roles: Roles) -> None:
    """Refuse a table whose header alone shows that its box or its image could be another."""
    named, others = header.named, list(_unused(header.cells, roles).values())
    for role in named:
        if named[role] and role not in roles:
            raise HeaderError(f"has no column {named[role]}, only {listing(header.cells)}")
    box = [header.cells[at] for role, at in roles.items() if role in BOX_ROLES]
    spare = [name for name in others if _could_be_box(name, others, has_corners="x2" in roles)]
    if spare and not _is_box_named(roles, named):
        raise InputError(
            f"has the columns {listing(spare)} beside {listing(box)}. Name the box's four with "
            "--columns ROLE=NAME, for the roles x1 y1 x2 y2 or x y width height"
        )
    if others and "image" not in roles and "image" not in named:
        raise question("image", others)


def check_values(cells: Cells, named: Mapping[str, str], images: Ids) -> None:
    """Refuse a table whose other columns hold scores, angles, frames, people or labels."""
    others = _unused(cells.header, cells.roles)

    def having(words: str) -> set[int]:
        return {at for at, name in others.items() if has_word(words, name)}

    is_settled = "score" in {*named, *cells.roles} or OWN_FIELD in cells.header
    scores = set() if is_settled else having(SCORE)
    angles = set() if _is_box_named(cells.roles, named) else having(ROTATION)
    frames = set() if "frame" in named else having(FRAME)
    candidates = others.keys() - having(f"{BOOKKEEPING}|{SCORE}")
    lacking = {
        r: having(w) & candidates for r, w in HINTS.items() if r not in {*cells.roles, *named}
    }
    texts = candidates - cells.numeric if lacking else set()
    columns = cells.read_others(sorted(texts.union(scores, angles, frames, *lacking.values())))

    for at, column in columns.items():
        if at in scores:
            check_unused_scores(others[at], column.values)
        if at in angles and not all(re.fullmatch("[-0.,]*", value) for value in column.values):
            raise InputError(
                f"has a column {others[at]}, so its rows are rotated. If they are upright boxes, "
                "name their four columns with --columns ROLE=NAME"
            )
        if at in frames and _varies_within(images, column):
            raise InputError(
                f"its column {others[at]} changes within one image. If that tells images apart, "
                f"say so with --columns frame={others[at]}, or frame= if it does not"
            )
    for role, hinted in lacking.items():
        if alike := [
            others[at]
            for at, column in columns.items()
            if (at in hinted and any(column.values))
            or (at in texts and _looks_like(role, column, images))
        ]:
            raise question(role, alike)


def check_unused_scores(name: str, values: Iterable[object]) -> None:
    """Ask about scores, unless all are the 1 that tools give to what people drew."""
    if not all(re.fullmatch("(1([.,]0*)?|None)?", str(value)) for value in values):
        raise InputError(
            f"may have scores in {name}. --columns score={name} fuses the boxes by them, and "
            "--columns score= gives every box one vote"
        )


def has_word(pattern: str, name: str) -> bool:
    """Search the words of a name, which may be in snake case or camel case."""
    words = " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)).lower()
    return bool(re.search(rf"\b({pattern})\b", words))


def question(role: str, names: list[str]) -> InputError:
    """Ask whether one of these columns has a role."""
    return InputError(
        f"is one of its columns {listing(names)} the {role}? "
        f"Say so with --columns {role}=NAME, or {role}= for none"
    )


def _unused(cells: list[str], roles: Roles) -> dict[int, str]:
    return {at: cell for at, cell in enumerate(cells) if cell and at not in roles.values()}


def _is_box_named(roles: Roles, named: Mapping[str, str]) -> bool:
    return roles.keys() & BOX_ROLES <= named.keys()


def _could_be_box(name: str, others: list[str], has_corners: bool) -> bool:
    if has_word(OF_IMAGE, name):
        return False
    if has_word(f"{CENTRE}|{EXTENT}", name):
        return not has_corners  # beside four corners, these can only say the same again
    # Coordinates come in pairs whose names differ by x and y.
    masked = [re.sub("(?i)[xy]", "*", other) for other in others]
    return has_word(EDGE, name) or masked.count(masked[others.index(name)]) > others.count(name)


def _varies_within(images: Ids, column: Coded) -> bool:
    last = np.zeros(len(images.names), np.int32)
    last[images.codes] = column.codes
    return not np.array_equal(last[images.codes], column.codes)


def _looks_like(role: str, column: Coded, images: Ids) -> bool:
    """People and labels are a few texts that recur; people also share images."""
    distinct = len(column.values)
    if distinct < 2 or distinct > max(len(images) // 2, 20):
        return False
    if all(value.lower() in NO_TEXT or NUMBER.fullmatch(value) for value in column.values):
        return False
    return _varies_within(images, column) or (
        role == "label" and distinct <= max(len(images.names) // 2, 20)
    )
