"""Reading the rows of a list of class names."""

import re
from itertools import dropwhile
from pathlib import Path

from regionkit._base.errors import InputError
from regionkit.io.documents import read_json, reading
from regionkit.io.files import FileError, PathLike, blaming
from regionkit.io.lines import read_columns, read_lines
from regionkit.semantic.formats import class_rows
from regionkit.semantic.formats.class_rows import GAP, ID, NAME_COLUMNS, Row

_NUMBERED = [
    re.compile(rf'"?{ID}\.?{GAP}+(?P<name>.+)'),
    re.compile(rf'(?P<name>.+)[,;:=\t] *"?{ID}"?'),
]


def name_rows(path: PathLike) -> list[Row]:
    """Read JSON, a column of names, or a name from each line: alone, or with its id or colour."""
    lines = read_lines(path)
    if Path(path).suffix.lower() == ".json" or re.match(r'\{|\[\s*"', "".join(lines.values())):
        with blaming(path), reading("does not hold class names", "ids and names"):
            return _json_rows(read_json(path))
    if (table := read_columns(path, NAME_COLUMNS, lambda roles: "name" in roles)) is not None:
        return list(class_rows.headed_rows(path, table))
    return (
        class_rows.bare_colour_rows(lines)
        or _numbered_rows(path, lines)
        or [Row(line, text.strip('"')) for line, text in lines.items()]
    )


def _json_rows(content: object) -> list[Row]:
    """Read a list of names, or an object from ids to names or back, perhaps in a model's config."""
    if isinstance(content, dict):
        content = content.get("id2label", content)
    if isinstance(content, list) and all(isinstance(name, str) for name in content):
        return [Row(at, name) for at, name in enumerate(content, 1)]
    if isinstance(content, dict) and all(type(label) is int for label in content.values()):
        return [Row(at, name, label) for at, (name, label) in enumerate(content.items(), 1)]
    if isinstance(content, dict) and all(isinstance(name, str) for name in content.values()):
        return [Row(at, name, int(label)) for at, (label, name) in enumerate(content.items(), 1)]
    raise InputError('must hold a list of names, or an object such as {"0": "road", "1": "car"}')


def _numbered_rows(path: PathLike, lines: dict[int, str]) -> list[Row] | None:
    """Read the numbers as ids, unless they are part of the names, as in `20 km/h` or `1 star`."""
    for form in _NUMBERED:
        matches = {line: form.fullmatch(text) for line, text in lines.items()}
        body = list(dropwhile(lambda item: not item[1], matches.items()))
        rows = [Row(line, m["name"].strip(" \t,;:|\"'"), int(m["id"])) for line, m in body if m]
        has_title = len(body) < len(lines)
        first_ids = {0} if has_title else {0, 1}
        if len(rows) < len(body) or first_ids.isdisjoint(row.id for row in rows):
            continue
        if not any(re.match(r"-?\d+ +\w", lines[row.line]) for row in rows):
            return rows  # punctuation sets the ids apart from the names
        if len({row.name for row in rows}) < len(rows):
            continue  # the names need their numbers
        if has_title:
            raise FileError(
                f"{path}, line {min(lines)}: could be a title or the first class. Start a title "
                "with '# ', or put the header 'name' above the classes"
            )
        return rows
    return None
