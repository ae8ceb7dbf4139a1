"""The rows of a class file, each a name with an id or a colour: under a header, or without one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from regionkit._base.errors import InputError
from regionkit.io.files import FileError, PathLike, blaming
from regionkit.io.lines import read_columns, read_lines

# Spellings as in `headers`. Beside a `name`, a `class` may be the id.
NAME_COLUMNS = {
    "name": "name names classname classnames labelname categoryname class classes label labels "
    "category",
    "id": "id classid labelid categoryid idx index value pixelvalue trainid class label",
}

# The parts from which the patterns of rows are put together.
WHOLE = r"(?:\.0+)?"  # as a data frame writes whole numbers
GAP = r"[\s,;:|()\[\]\"']"
ID = rf"(?P<id>-?\d{{1,18}}){WHOLE}"
_CHANNEL = rf"(?:25[0-5]|2[0-4]\d|[01]?\d?\d){WHOLE}"
COLOUR = rf"(?P<colour>#[0-9a-fA-F]{{6}}|{_CHANNEL}(?:{GAP}+{_CHANNEL}){{2}})"

_COLUMNS = NAME_COLUMNS | {
    "r": "r red",
    "g": "g green",
    "b": "b blue",
    "colour": "rgb colorrgb colourrgb hex color colour",
}
# A name cannot start with a number of its own, which could be a fourth channel.
_NAME = rf"(?P<name>(?!\d+(?:{GAP}|$)|{GAP}).+?)"
# With or without an id, with or without an alpha of 255, and with the name last or first.
_FORMS = [
    re.compile(rf"{GAP}*{label}{fields}{GAP}*")
    for label in (rf"{ID}\.?{GAP}+", "")
    for colour in (rf"{COLOUR}{GAP}+255", COLOUR)
    for fields in (rf"{colour}(?:{GAP}+{_NAME})?", rf"{_NAME}{GAP}+{colour}")
]
_CVAT_FORM = re.compile(rf"(?P<name>[^:]+):{COLOUR}:[^:]*:[^:]*")  # then parts, and actions
# Above the first row, this tells a damaged row from a title.
_HALF_COLOUR = re.compile(rf"\b\d{{1,3}}(?:{GAP}+|[,;\t][^,;\t]*[,;\t] ?)\d{{1,3}}\b(?![-/:])")
_BLUE_FIRST = re.compile(r"\b(?:b\W*g\W*r|blue\W+green)\b", re.IGNORECASE)
_ADD_A_HEADER = "name the columns in a header, such as id,name,r,g,b"
MAX_ROW_LENGTH = 300


class Row(NamedTuple):
    """One class in a file. Either all of a file's rows have an id, or none has."""

    line: int
    name: str
    id: int | None = None
    colour: int = 0  # 0xRRGGBB


def headed_rows(path: PathLike, table: dict[int, dict[str, str]]) -> Iterator[Row]:
    """Read the cells that `read_columns` found."""
    has_ids = any(re.fullmatch(ID, cells.get("id", "")) for cells in table.values())
    for line, cells in table.items():
        with blaming(f"{path}, line {line}"):
            row = Row(line, cells["name"])
            if has_ids:
                if not (number := re.fullmatch(ID, cells["id"])):
                    raise InputError(f"expected a class's id, not {cells['id']!r}")
                row = row._replace(id=int(number["id"]))
            has_channels = cells.keys() >= {*"rgb"}
            text = ",".join(cells[c] for c in "rgb") if has_channels else cells.get("colour")
            if text is not None:
                if not (found := re.fullmatch(rf"{GAP}*{COLOUR}{GAP}*", text)):
                    raise InputError(f"expected a colour with channels up to 255, not {text!r}")
                row = row._replace(colour=_parse_colour(found["colour"]))
        yield row


def _parse_colour(text: str) -> int:
    """Return the 0xRRGGBB of text that matches `COLOUR`."""
    if text.startswith("#"):
        return int(text[1:], 16)
    return int.from_bytes(map(int, re.findall(rf"(\d+){WHOLE}", text)))


def colour_rows(path: PathLike) -> list[Row]:
    """Read columns under a header, or rows that all have one form, such as `R G B name`."""
    table = read_columns(
        path, _COLUMNS, lambda roles: roles >= {"name", "colour"} or roles >= {"name", *"rgb"}
    )
    if table is not None:
        return list(headed_rows(path, table))
    body: dict[int, str] = {}
    for line, text in read_lines(path).items():
        with blaming(f"{path}, line {line}"):
            if len(text) > MAX_ROW_LENGTH:
                raise InputError(f"is longer than {MAX_ROW_LENGTH} characters")
            if any(_row(line, text, form) for form in (_CVAT_FORM, *_FORMS)):
                body[line] = text
            elif body or _HALF_COLOUR.search(text):
                raise InputError(
                    f"expected 'R G B name' with channels up to 255, not {text!r}. If that has "
                    f"four numbers or too many columns, {_ADD_A_HEADER}"
                )
            elif _BLUE_FIRST.search(text):
                raise InputError(f"the channels must be in the order R, G, B. Or {_ADD_A_HEADER}")
    if not body:
        raise FileError(f"{path}: has no rows of 'R G B name'")
    if (rows := bare_colour_rows(body)) is None:
        raise FileError(f"{path}: has rows of four numbers, or of several forms: {_ADD_A_HEADER}")
    return rows


def bare_colour_rows(lines: dict[int, str]) -> list[Row] | None:
    """Read lines without a header, if exactly one form fits them all."""
    if cvat_rows := _rows(lines, _CVAT_FORM):
        return cvat_rows
    readings = [rows for form in _FORMS if (rows := _rows(lines, form))]
    if len(readings) > 1:  # in `0 0 0 255`, a first column that does not count the rows is no id
        readings = [rows for rows in readings if max(row.id or 0 for row in rows) <= len(rows)]
    return readings[0] if len(readings) == 1 else None


def _rows(lines: dict[int, str], form: re.Pattern[str]) -> list[Row]:
    rows = []
    for line, text in lines.items():
        if not (row := _row(line, text, form)):
            return []
        rows.append(row)
    ids = {row.id for row in rows if row.id is not None}
    if ids and (len(ids) < len(rows) or min(ids) > 1):
        return []
    # In `road 128 64 128 7` the name is not `road 128`, but `class 1` and `class 2` need numbers.
    if all(re.search(r" \d+$", row.name) and f"{row.name} " in lines[row.line] for row in rows):
        return rows if len({row.name.rpartition(" ")[0] for row in rows}) < len(rows) else []
    return rows


def _row(line: int, text: str, form: re.Pattern[str]) -> Row | None:
    if len(text) > MAX_ROW_LENGTH or not (found := form.fullmatch(text)):
        return None
    name, label = found["name"] or "", found.groupdict().get("id")
    # An unquoted name that holds the row's own separator is really several columns.
    separators = {"\t"} | {mark for mark in ",;" if mark in text.replace(name, "")}
    if f'{name}"' not in text and separators & set(name):
        return None
    colour = _parse_colour(found["colour"])
    return Row(line, name.replace("\xa0", " "), None if label is None else int(label), colour)
