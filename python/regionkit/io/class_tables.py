"""The small text files that describe a semantic dataset: colour tables, label maps and lists."""

import re
from pathlib import Path
from typing import NamedTuple

from regionkit.io.files import PathLike, blaming

_GAP = r"[\s,;:|()\[\]\"']"
_COLOUR = rf"(?P<colour>#[0-9a-f]{{6}}|\d+{_GAP}+\d+{_GAP}+\d+)"
_COLOUR_FIRST = re.compile(rf"{_GAP}*{_COLOUR}(?:{_GAP}+(?P<name>.*))?", re.IGNORECASE)
_NAME_FIRST = re.compile(rf"(?P<name>.*?[^\d\s,;].*?){_GAP}+{_COLOUR}{_GAP}*", re.IGNORECASE)
_CHANNEL = re.compile(r"\b(?:red|green|blue|[rgb]|bgr)\b", re.IGNORECASE)
_WHOLE = r"(?:\.0+)?"  # as a data frame writes whole numbers
_MAPPING = re.compile(rf'"?(-?\d+){_WHOLE}[\s,;:="]+(?:(-?\d+){_WHOLE}|void)"?', re.IGNORECASE)
# Above the first row, these tell a damaged row from a title or a header.
_HALF_COLOUR = re.compile(rf"\b\d{{1,3}}(?:{_GAP}+|[,;\t][^,;\t]*[,;\t] ?)\d{{1,3}}\b(?![-/:])")
_HALF_MAPPING = re.compile(r'\W*\d|[^,;\t]*[,;\t][\s"]*(?:-?\d{1,3}|void)"?$', re.IGNORECASE)
_NEW_FIRST = re.compile(r"\W*(?:new|to|target|dst)\w*\W+(?:old|from|source|src)", re.IGNORECASE)
LONGEST_COLOUR_ROW = 300


class ColourTable(NamedTuple):
    """Classes in the order of their first rows. Rows with one name are one class."""

    names: list[str]
    classes: dict[int, int]  # by colour, 0xRRGGBB


def read_lines(path: PathLike) -> dict[int, str]:
    """Return a file's lines by number, trimmed, less empty rows and `# comments`."""
    with blaming(path):
        lines = Path(path).read_text(encoding="utf-8-sig").splitlines()
    trimmed = enumerate((line.strip().strip(",;").strip() for line in lines), 1)
    return {number: line for number, line in trimmed if line and not line.startswith("# ")}


def read_colour_table(path: PathLike) -> ColourTable:
    """Read rows of `R G B name` or `name R G B`, with any separator. `#rrggbb` is a colour too."""
    names: dict[str, int] = {}
    classes: dict[int, int] = {}
    for number, line in read_lines(path).items():
        with blaming(f"{path}, line {number}"):
            if len(line) > LONGEST_COLOUR_ROW:
                raise ValueError(f"is longer than {LONGEST_COLOUR_ROW} characters")
            if row := _COLOUR_FIRST.fullmatch(line) or _NAME_FIRST.fullmatch(line):
                colour, name = _parse_colour(row["colour"]), _parse_name(row["name"] or "", line)
                label = names.setdefault(name or f"#{colour:06x}", len(names))
                if classes.setdefault(colour, label) != label:
                    raise ValueError(f"another class already has the colour {row['colour']}")
            elif classes or _HALF_COLOUR.search(line):
                raise ValueError(f"expected 'R G B name', not {line!r}")
            elif "".join(word[0] for word in _CHANNEL.findall(line)).lower() not in ("", "rgb"):
                raise ValueError("the channels must be in the order R, G, B")
    if not classes:
        raise ValueError(f"{path}: has no rows of 'R G B name'")
    return ColourTable(list(names), classes)


def read_label_map(source: str) -> dict[int, int | None]:
    """Read `old:new,old:new` or, from a file, rows of `old new`. The new value may be `void`."""
    is_inline = _MAPPING.match(source) and not Path(source[:255]).is_file()
    entries = source.split(",") if is_inline else read_lines(source).values()
    label_map: dict[int, int | None] = {}
    for entry in entries:
        if pair := _MAPPING.fullmatch(entry.strip()):
            new = None if pair[2] is None else int(pair[2])
            if label_map.setdefault(int(pair[1]), new) != new:
                raise ValueError(f"{source}: maps {pair[1]} twice")
        elif label_map or _HALF_MAPPING.match(entry):
            raise ValueError(f"{source}: expected an old and a new value, not {entry!r}")
        elif _NEW_FIRST.match(entry):
            raise ValueError(f"{source}: the old value must come first, and then the new one")
    if not label_map:
        raise ValueError(f"{source}: has no rows of an old and a new value")
    return label_map


def _parse_colour(text: str) -> int:
    if text.startswith("#"):
        return int(text[1:], 16)
    channels = [int(channel) for channel in re.findall(r"\d+", text)]
    if max(channels) > 255:
        raise ValueError(f"a colour's channels go up to 255, not {max(channels)}")
    return int.from_bytes(channels)


def _parse_name(text: str, line: str) -> str:
    name = text.replace("\xa0", " ").strip(" \t,;:|\"'")
    if re.search(rf"^\d+({_GAP}|$)|[,;\t]\s*\d+$", name):
        raise ValueError("has four numbers: keep only R, G, B and the name")
    separators = {"\t"} | {mark for mark in ",;" if mark in line.replace(name, "")}
    if f'"{name}"' not in line and separators & set(name):
        raise ValueError("has too many columns: keep only R, G, B and the name")
    return name
