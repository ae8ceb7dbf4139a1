"""The rows of a table of classes, with or without a header."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

from regionkit._errors import InputError
from regionkit.io.files import PathLike, blaming
from regionkit.io.lines import read_columns, read_lines

# Spellings as in `headers`. Beside a `name`, a `class` may be the id.
_NAME_COLUMNS = {
    "name": "name names classname classnames labelname categoryname class classes label labels "
    "category",
    "id": "id classid labelid categoryid idx index value pixelvalue trainid class label",
}
_COLOUR_COLUMNS = _NAME_COLUMNS | {
    "r": "r red",
    "g": "g green",
    "b": "b blue",
    "colour": "rgb colorrgb colourrgb hex color colour",
}

WHOLE = r"(?:\.0+)?"  # as a data frame writes whole numbers
_GAP = r"[\s,;:|()\[\]\"']"
_CHANNELS = rf"\d+{WHOLE}(?:{_GAP}+\d+{WHOLE}){{2}}"
_COLOUR = rf"(?P<colour>#[0-9a-fA-F]{{6}}|{_CHANNELS})"
_COLOUR_FIRST = re.compile(rf"{_GAP}*{_COLOUR}(?:{_GAP}+(?P<name>.*))?")
_NAME_FIRST = re.compile(rf"(?P<name>.*?[^\d\s,;].*?){_GAP}+{_COLOUR}{_GAP}*")
_OPAQUE = re.compile(rf"(\b{_CHANNELS}){_GAP}+255\b(?!{_GAP}*\d)")
_ID = re.compile(rf"(?P<id>-?\d{{1,18}}){WHOLE}")
_ID_FIRST = re.compile(rf'"?{_ID.pattern}\.?{_GAP}+(?P<rest>.+)')
_ID_LAST = re.compile(rf'(?P<rest>.+)[,;:=\t] *"?{_ID.pattern}"?')
_CHANNEL = re.compile(r"\b(?:red|green|blue|[rgb]|bgr)\b", re.IGNORECASE)
# Above the first row, this tells a damaged row from a title or a header.
_HALF_COLOUR = re.compile(rf"\b\d{{1,3}}(?:{_GAP}+|[,;\t][^,;\t]*[,;\t] ?)\d{{1,3}}\b(?![-/:])")
_AROUND_NAME = " \t,;:|\"'"
_ADD_A_HEADER = "name the columns in a header, such as id,name,r,g,b"
LONGEST_COLOUR_ROW = 300


class Row(NamedTuple):
    """Either all of a table's rows have an id, or none has."""

    line: int
    name: str
    id: int | None = None
    colour: int = 0  # 0xRRGGBB


def name_rows(path: PathLike) -> list[Row]:
    """Read a column of names, or a name from each line: alone, or before or after its id."""
    if (table := read_columns(path, _NAME_COLUMNS, lambda roles: "name" in roles)) is not None:
        return list(_headed_rows(path, table))
    lines = read_lines(path)
    for form in _ID_FIRST, _ID_LAST:
        matches = {line: form.fullmatch(text) for line, text in lines.items()}
        body = list(dropwhile(lambda item: not item[1], matches.items()))
        rows = [Row(line, m["rest"].strip(_AROUND_NAME), int(m["id"])) for line, m in body if m]
        # Names such as `20 km/h` are no ids, and only a class 0 shows that a title is no class.
        starts = {0, 1} if len(body) == len(lines) else {0}
        if len(rows) == len(body) and starts & {row.id for row in rows}:
            return rows
    return [Row(line, text.strip('"')) for line, text in lines.items()]


def colour_rows(path: PathLike) -> list[Row]:
    """Read columns under a header, or rows of `R G B name` or `name R G B`, perhaps after an id."""
    table = read_columns(
        path,
        _COLOUR_COLUMNS,
        lambda roles: roles >= {"name", "colour"} or roles >= {"name", *"rgb"},
    )
    return list(_bare_colour_rows(path) if table is None else _headed_rows(path, table))


def _headed_rows(path: PathLike, table: dict[int, dict[str, str]]) -> Iterator[Row]:
    has_ids = any(_ID.fullmatch(cells.get("id", "")) for cells in table.values())
    for line, cells in table.items():
        with blaming(f"{path}, line {line}"):
            row = Row(line, cells["name"])
            if has_ids:
                if not (number := _ID.fullmatch(cells["id"])):
                    raise InputError(f"expected a class's id, not {cells['id']!r}")
                row = row._replace(id=int(number["id"]))
            text = (
                ",".join(cells[c] for c in "rgb")
                if cells.keys() >= {*"rgb"}
                else cells.get("colour")
            )
            if text is not None:
                if not (colour := _COLOUR_FIRST.fullmatch(text)) or colour["name"]:
                    raise InputError(f"expected a colour, not {text!r}")
                row = row._replace(colour=_parse_colour(colour["colour"]))
        yield row


def _bare_colour_rows(path: PathLike) -> Iterator[Row]:
    lines, ids = _without_extra_numbers(_below_titles(path))
    for line, text in lines.items():
        with blaming(f"{path}, line {line}"):
            if not (row := _match_colour(text)):
                raise InputError(f"expected 'R G B name', not {text!r}. Or {_ADD_A_HEADER}")
            name, colour = _parse_name(row["name"] or "", text), _parse_colour(row["colour"])
        yield Row(line, name, ids.get(line), colour)


def _below_titles(path: PathLike) -> dict[int, str]:
    body: dict[int, str] = {}
    for line, text in read_lines(path).items():
        with blaming(f"{path}, line {line}"):
            if len(text) > LONGEST_COLOUR_ROW:
                raise InputError(f"is longer than {LONGEST_COLOUR_ROW} characters")
            if body or _match_colour(text) or _HALF_COLOUR.search(text):
                body[line] = text
            elif "".join(word[0] for word in _CHANNEL.findall(text)).lower() not in ("", "rgb"):
                raise InputError(f"the channels must be in the order R, G, B. Or {_ADD_A_HEADER}")
    return body


def _without_extra_numbers(lines: dict[int, str]) -> tuple[dict[int, str], dict[int, int]]:
    """Take off an alpha of 255 and a leading id, if every row has them. Also return the ids."""
    if all(map(_OPAQUE.search, lines.values())):
        lines = {line: _OPAQUE.sub(r"\1", text, count=1) for line, text in lines.items()}
    matches = {line: _ID_FIRST.fullmatch(text) for line, text in lines.items()}
    numbered = {line: m for line, m in matches.items() if m and _match_colour(m["rest"])}
    ids = {line: int(m["id"]) for line, m in numbered.items()}
    if len(set(ids.values())) < len(lines) or min(ids.values(), default=0) > 1:
        return lines, {}
    return {line: m["rest"] for line, m in numbered.items()}, ids


def _match_colour(text: str) -> re.Match[str] | None:
    return _COLOUR_FIRST.fullmatch(text) or _NAME_FIRST.fullmatch(text)


def _parse_colour(text: str) -> int:
    if text.startswith("#"):
        return int(text[1:], 16)
    channels = [int(channel) for channel in re.findall(rf"(\d+){WHOLE}", text)]
    if max(channels) > 255:
        raise InputError(f"a colour's channels go up to 255, not {max(channels)}")
    return int.from_bytes(channels)


def _parse_name(text: str, line: str) -> str:
    name = text.replace("\xa0", " ").strip(_AROUND_NAME)
    if re.search(rf"^\d+({_GAP}|$)|[,;\t]\s*\d+$", name):
        raise InputError(f"has four numbers: {_ADD_A_HEADER}")
    separators = {"\t"} | {mark for mark in ",;" if mark in line.replace(name, "")}
    if f'{name}"' not in line and separators & set(name):
        raise InputError(f"has too many columns: {_ADD_A_HEADER}")
    return name
