"""The rows of a class file, and tables of them under a header."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from regionkit._base.errors import InputError
from regionkit.io.files import PathLike, blaming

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


class Row(NamedTuple):
    """Either all of a table's rows have an id, or none has."""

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
                row = row._replace(colour=parse_colour(found["colour"]))
        yield row


def parse_colour(text: str) -> int:
    """Return the 0xRRGGBB of text that matches `COLOUR`."""
    if text.startswith("#"):
        return int(text[1:], 16)
    return int.from_bytes(map(int, re.findall(rf"(\d+){WHOLE}", text)))
