"""The small text files that describe a semantic dataset: names, colours and label maps."""

import re
from pathlib import Path
from typing import NamedTuple

from regionkit._base.errors import InputError
from regionkit.io.files import FileError, PathLike
from regionkit.io.lines import read_columns, read_lines
from regionkit.semantic.formats.class_rows import WHOLE, Row, colour_rows
from regionkit.semantic.formats.name_rows import name_rows
from regionkit.semantic.inputs import MAX_CLASSES

_MAP_COLUMNS = {
    "old": "old oldid oldvalue from source sourceid src labelid id",
    "new": "new newid newvalue to target targetid dst trainid",
}
_MAPPING = re.compile(rf'"?(-?\d+){WHOLE}[\s,;:="]+(?:(-?\d+){WHOLE}|void)"?', re.IGNORECASE)
# Above the first row, this tells a damaged row from a title or a header.
_HALF_MAPPING = re.compile(r'\W*\d|[^,;\t]*[,;\t][\s"]*(?:-?\d{1,3}|void)"?$', re.IGNORECASE)
_NEW_FIRST = re.compile(r"\W*(?:new|to|target|dst)\w*\W+(?:old|from|source|src)", re.IGNORECASE)
CVAT_VOID = "ignored"
VOID_NAMES = ("void", CVAT_VOID)
_UNLABELLED = re.compile("void|ignore|unlabel", re.IGNORECASE)


class ColourTable(NamedTuple):
    """Classes in the order of their ids, or of their first rows. One name is one class."""

    names: list[str | None]  # None for an id that is skipped
    classes: dict[int, int]  # by colour, 0xRRGGBB

    def palette(self) -> list[tuple[int, int, int]]:
        """Return each class's first colour, or black for one that has none."""
        first = {label: colour for colour, label in reversed(self.classes.items())}
        colours = (first.get(label, 0).to_bytes(3) for label in range(len(self.names)))
        return [(red, green, blue) for red, green, blue in colours]

    def void_class(self) -> int | None:
        """Return the number of the class that is void, if there is one."""
        return next(
            (c for c, name in enumerate(self.names) if str(name).lower() in VOID_NAMES), None
        )


def read_class_names(path: PathLike) -> list[str | None]:
    """Read the classes' names, in the order of their ids or of their lines."""
    if not (rows := [row for row in name_rows(path) if not _is_no_class(row)]):
        raise FileError(f"{path}: has no names")
    if rows[0].id is None:
        return [row.name for row in rows]
    if 0 not in (by_id := _names_by_id(path, rows)):
        raise FileError(f"{path}: has no class 0: add it, or number the classes as the masks do")
    return _in_order(by_id)


def read_colour_table(path: PathLike) -> ColourTable:
    """Read the classes' names and colours. Where ids start above 0, class 0 is Void."""
    if not (rows := colour_rows(path)):
        raise FileError(f"{path}: has no classes")
    void = next((row.name for row in rows if row.name.lower() in VOID_NAMES), "Void")
    written = [
        void if _is_no_class(row) or row.name.lower() in VOID_NAMES else row.name for row in rows
    ]
    written = [name or f"#{row.colour:06x}" for name, row in zip(written, rows, strict=True)]
    names: list[str | None] = list(dict.fromkeys(written))
    rows = [row._replace(name=name) for row, name in zip(rows, written, strict=True)]
    if by_id := _names_by_id(path, [row for row in rows if not _is_no_class(row)]):
        if len(set(by_id.values())) < len(by_id):
            raise FileError(f"{path}: gives one name two ids: give it one, or remove the ids")
        if void not in by_id.values() and (0 not in by_id or void in written):
            by_id[max(by_id) + 1 if 0 in by_id else 0] = void
        names = _in_order(by_id)
    labels = {name: label for label, name in enumerate(names)}
    classes: dict[int, int] = {}
    for row in rows:
        if classes.setdefault(row.colour, labels[row.name]) != labels[row.name]:
            raise FileError(f"{path}, line {row.line}: another class already has its colour")
    return ColourTable(names, classes)


def read_label_map(source: str) -> dict[int, int | None]:
    """Read `old:new,old:new` or, from a file, rows of `old new`. The new value may be `void`."""
    table = None
    if _MAPPING.match(source) and not Path(source[:255]).is_file():
        entries = source.split(",")
    elif table := read_columns(source, _MAP_COLUMNS, lambda roles: len(roles) == 2):
        entries = [f"{cells['old']} {cells['new']}" for cells in table.values()]
    else:
        entries = list(read_lines(source).values())
    label_map: dict[int, int | None] = {}
    for entry in entries:
        if pair := _MAPPING.fullmatch(entry.strip()):
            new = None if pair[2] is None else int(pair[2])
            if label_map.setdefault(int(pair[1]), new) != new:
                raise InputError(f"{source}: maps {pair[1]} twice")
        elif table or label_map or _HALF_MAPPING.match(entry):
            raise InputError(f"{source}: expected an old and a new value, not {entry!r}")
        elif _NEW_FIRST.match(entry):
            raise InputError(f"{source}: the old value must come first, and then the new one")
    if not label_map:
        raise InputError(f"{source}: has no rows of an old and a new value")
    return label_map


def _is_no_class(row: Row) -> bool:
    if row.id is None:
        return row.name == "__ignore__"  # labelme's class -1
    return row.id < 0 or (row.id == 255 and bool(_UNLABELLED.search(row.name)))


def _names_by_id(path: PathLike, rows: list[Row]) -> dict[int, str]:
    names: dict[int, str] = {}
    for line, name, label, _ in rows:
        if label is not None and label >= MAX_CLASSES:
            raise FileError(f"{path}, line {line}: ids go up to {MAX_CLASSES - 1}, not {label}")
        if label is not None and names.setdefault(label, name) != name:
            raise FileError(f"{path}, line {line}: another class already has the id {label}")
    return names


def _in_order(names: dict[int, str]) -> list[str | None]:
    return [names.get(label) for label in range(max(names) + 1)]
